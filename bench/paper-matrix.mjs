// The "paper matrix": the 15 selected features of market/us on unadjusted prices, with the three classes of the
// 10-bar move pruned to one size, shuffled and split 85/15.
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { paper15 } from '../dist/index.js';
import { scale, sharedPath } from './harness.mjs';

const HORIZON = 10;
const TRAIN_SHARE = 0.85;
const columnCount = paper15.length;

/** The unadjusted columns of the first `share` of market/us. */
export function quotedBars(share = 1) {
  const files = readdirSync(sharedPath('market/us')).sort();
  return files.slice(0, Math.ceil(files.length * share)).map((file) => {
    const lines = readFileSync(sharedPath('market/us', file), 'utf8').trim().split('\n').slice(1);
    const rows = lines.map((line) => line.split(',').map(Number.parseFloat)).filter((row) => row[4] > 0);
    const [open, high, low, close, volume] = [1, 2, 3, 4, 6].map((at) => Float64Array.from(rows, (row) => row[at]));
    return { open, high, low, close, volume };
  });
}

/** A column for each of `features`, which may use nothing but these bars. */
export function featureColumns(features, bars) {
  const known = new Map();
  const context = {
    shared(compute) {
      if (!known.has(compute)) known.set(compute, compute(bars, context));
      return known.get(compute);
    },
  };
  return features.map((feature) => feature.compute(bars, context));
}

function rowsByClass() {
  const classes = [[], [], []];
  for (const bars of quotedBars()) {
    const columns = featureColumns(paper15, bars);
    for (let bar = 0; bar + HORIZON < bars.close.length; bar++) {
      if (columns.some((column) => Number.isNaN(column[bar]))) continue;
      const move = bars.close[bar + HORIZON] / bars.close[bar] - 1;
      const label = Number(move >= -0.03) + Number(move > 0.04);
      classes[label].push({ columns, bar, label });
    }
  }
  return classes;
}

/** Fisher-Yates, drawing on a hash so that every machine gets the same order. */
function shuffled(rows) {
  const draws = createHash('shake128', { outputLength: 4 * rows.length })
    .update(String(rows.length))
    .digest();
  for (let i = rows.length - 1; i > 0; i--) {
    const j = draws.readUInt32LE(4 * i) % (i + 1);
    [rows[i], rows[j]] = [rows[j], rows[i]];
  }
  return rows;
}

/** `x` is row-major, `y` is 0 (sell), 1 (hold) or 2 (buy), and the first `rows` are for training. */
export function paperMatrix() {
  const classes = rowsByClass();
  const size = Math.round(Math.min(...classes.map(({ length }) => length)) * Math.min(1, scale));
  const all = shuffled(classes.flatMap((members) => shuffled(members).slice(0, size)));
  const x = new Float32Array(all.length * columnCount);
  for (const [row, { columns, bar }] of all.entries()) {
    for (let column = 0; column < columnCount; column++) x[row * columnCount + column] = columns[column][bar];
  }
  return { x, y: Float32Array.from(all, ({ label }) => label), rows: Math.floor(all.length * TRAIN_SHARE) };
}
