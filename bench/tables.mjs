// The tables that the learners are timed on. Each is stored once, so that the peers read the very same cells.
import { createHash } from 'node:crypto';
import { existsSync, mkdtempSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scale, workPath } from './harness.mjs';
import { paperMatrix } from './paper-matrix.mjs';

const TEST_ROWS = 20_000;
/** Standard deviations of the noise, in those of the signal. */
const NOISE = { clean: 0.1, noisy: 2 };

/** Uniform numbers above 0 and below 1, drawn from a hash so that every machine gets the same. */
function uniforms(seed, count) {
  const bytes = createHash('shake128', { outputLength: 4 * count })
    .update(seed)
    .digest();
  let drawn = 0;
  return () => (bytes.readUInt32LE(4 * drawn++) + 0.5) / 2 ** 32;
}

/** Columns take these shapes in turn: normal, skewed, normal, heavy-tailed, and with few distinct values. */
const SHAPES = [(z) => z, Math.exp, (z) => z, (z) => z ** 3, (z) => Math.round(2 * z)];

/** Correlated columns, of which six matter: through slopes, a product, a curve and a step. */
function generated(name, { rows, columnCount, classCount, noise }) {
  const count = rows + Math.ceil(TEST_ROWS * scale);
  const uniform = uniforms(name, 2 * count * (columnCount + 2));
  const normal = () => Math.sqrt(-2 * Math.log(uniform())) * Math.cos(2 * Math.PI * uniform());
  const x = new Float32Array(count * columnCount);
  const z = new Float64Array(columnCount);
  const targets = Float32Array.from({ length: count }, (_, row) => {
    const common = normal();
    for (let column = 0; column < columnCount; column++) {
      z[column] = 0.5 * common + 0.87 * normal();
      x[row * columnCount + column] = SHAPES[column % SHAPES.length](z[column]);
    }
    const signal = z[0] - z[1] + 0.7 * z[2] * z[3] + Math.sin(2 * z[5]) + Math.sign(z[4] - 0.25) / 2;
    return signal / 1.6 + NOISE[noise] * normal();
  });
  const sorted = targets.toSorted();
  const cuts = Array.from({ length: classCount - 1 }, (_, k) => sorted[Math.floor(((k + 1) * count) / classCount)]);
  return { x, y: classCount ? targets.map((target) => cuts.filter((cut) => target > cut).length) : targets, rows };
}

/** In place, by the training rows' means and standard deviations. */
function standardise(x, columnCount, rows) {
  for (let column = 0; column < columnCount; column++) {
    const values = Float64Array.from({ length: rows }, (_, row) => x[row * columnCount + column]);
    const mean = values.reduce((total, value) => total + value) / rows;
    const deviation = Math.sqrt(values.reduce((total, value) => total + (value - mean) ** 2, 0) / rows);
    for (let cell = column; cell < x.length; cell += columnCount) x[cell] = (x[cell] - mean) / deviation;
  }
}

/** Writes a table as peers/tables.py reads it. `x` is row-major, and both are 32-bit floats. */
export function writeTable(folder, parts) {
  for (const [part, { x, y }] of Object.entries(parts)) {
    writeFileSync(join(folder, `${part}-x.f32`), x);
    writeFileSync(join(folder, `${part}-y.f32`), Float32Array.from(y));
  }
}

function table(name, columnCount, classCount, make) {
  function load() {
    const folder = workPath(`table-${name.replace(/\W+/g, '-')}-${scale}`);
    if (!existsSync(folder)) {
      const { x, y, rows } = make();
      standardise(x, columnCount, rows);
      const draft = mkdtempSync(`${folder}-draft-`);
      const part = (start, end) => ({
        x: x.subarray(start * columnCount, end * columnCount),
        y: y.subarray(start, end),
      });
      writeTable(draft, { train: part(0, rows), test: part(rows, y.length) });
      renameSync(draft, folder);
    }
    function floats(file) {
      const { buffer, byteOffset, length } = readFileSync(join(folder, file));
      return new Float32Array(buffer, byteOffset, length / 4);
    }
    const part = (file) => ({ x: floats(`${file}-x.f32`), y: floats(`${file}-y.f32`) });
    return { name, columnCount, classCount, folder, train: part('train'), test: part('test') };
  }
  return { name, classCount, load };
}

export const paperTable = table('the paper matrix', 15, 3, paperMatrix);

export const tables = [
  [5000, 30, 'noisy', 2],
  [5000, 160, 'noisy', 0],
  [20_000, 30, 'clean', 0],
  [30_000, 160, 'clean', 3],
  [100_000, 30, 'noisy', 3],
  [200_000, 8, 'noisy', 0],
  [1_000_000, 8, 'clean', 2],
]
  .map(([allRows, columnCount, noise, classCount]) => {
    const name = `${allRows.toLocaleString('en-US')} × ${columnCount}, ${noise}, ${classCount ? `${classCount} classes` : 'regression'}`;
    const rows = Math.ceil(allRows * scale);
    return table(name, columnCount, classCount, () => generated(name, { rows, columnCount, classCount, noise }));
  })
  .concat(paperTable);
