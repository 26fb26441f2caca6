// Times a learner and its peers on every table.
// Run alone, as `race.mjs SPEC`, it prints the figures of one fit on the paper matrix, with its peak memory.
import { learner, Matrix } from '../dist/index.js';
import { isWanted, runPeer, threads, timed } from './harness.mjs';
import { paperTable, tables } from './tables.mjs';

const environments = { oneDAL: 'onedal' };

/** Up to three tries, while they have taken under a second. The peers get the same. */
async function bestOf(work) {
  const tries = [];
  const spent = () => tries.reduce((total, { seconds }) => total + seconds, 0);
  while (tries.length < 3 && spent() < 1) tries.push(await timed(work));
  return { seconds: Math.min(...tries.map(({ seconds }) => seconds)), value: tries.at(-1).value };
}

/** Accuracy, or for a regression R². */
function scoreOf(predicted, actual, classCount) {
  const meanOf = (valueAt) => actual.reduce((total, value, row) => total + valueAt(value, row), 0) / actual.length;
  if (classCount > 0) return meanOf((label, row) => Number(label === predicted[row]));
  const mean = meanOf((value) => value);
  return 1 - meanOf((value, row) => (value - predicted[row]) ** 2) / meanOf((value) => (value - mean) ** 2);
}

export async function ours(spec, { columnCount, classCount, train, test }, maxRows = Infinity) {
  const [y, testY] = [train.y.subarray(0, maxRows), test.y.subarray(0, maxRows)];
  const x = Matrix.fromRowMajor(train.x.subarray(0, y.length * columnCount), columnCount);
  const testX = Matrix.fromRowMajor(test.x.subarray(0, testY.length * columnCount), columnCount);
  const task = classCount > 0 ? 'classification' : 'regression';
  const fit = await bestOf(() => learner({ ...spec, task }).fit(x, y, { threads }));
  const predict = await bestOf(() => fit.value.predict(testX));
  return { fit: fit.seconds, predict: predict.seconds, score: scoreOf(predict.value, testY, classCount) };
}

export function theirs(peer, spec, { folder, classCount }, maxRows) {
  const job = { peer, spec, folder, classCount, threads, maxRows };
  return runPeer('learners.py', [JSON.stringify(job)], environments[peer]);
}

export const scores = (own, other) => `score ${own.score.toFixed(3)} against ${other.score.toFixed(3)}`;

function summary(work, rows) {
  const sorted = rows.map((row) => ({ ...row, ratio: row.theirs / row.ours })).sort((a, b) => a.ratio - b.ratio);
  const ratio = (sorted[(sorted.length - 1) >> 1].ratio + sorted[sorted.length >> 1].ratio) / 2;
  const [worst] = sorted;
  return { work: `**${work}, median**`, ratio, check: `worst ${worst.ratio.toFixed(2)}×, on ${worst.table}` };
}

/**
 * For each table, a row for the fit and one for the prediction, each against the fastest peer. Then their medians.
 * `specFor` gives the learner for a table's shape, or nothing if it has none for that task.
 */
export async function* race(title, specFor, peers, { maxRows } = {}) {
  if (!isWanted(title)) return;
  const rows = { fit: [], predict: [] };
  for (const { load } of tables) {
    const table = load();
    const spec = specFor({ ...table, rowCount: table.train.y.length });
    if (!spec) continue;
    const own = await ours(spec, table, maxRows);
    const others = peers.map((peer) => ({ peer, ...theirs(peer, spec, table, maxRows) }));
    for (const [step, timings] of Object.entries(rows)) {
      const fastest = others.reduce((best, other) => (other[step] < best[step] ? other : best));
      const work = `${title}: ${step}, ${table.name}${spec.trees ? `, ${spec.trees} trees` : ''}`;
      const check = step === 'fit' ? scores(own, fastest) : '';
      timings.push({ work, table: table.name, ours: own[step], peer: fastest.peer, theirs: fastest[step], check });
      yield timings.at(-1);
    }
  }
  for (const [step, timings] of Object.entries(rows)) yield summary(`${title}: ${step}`, timings);
}

/** From 4 to 100 trees, so that a fit takes seconds on every table. A regression tries every column at each split. */
export function forestFor(kind, cells) {
  return ({ rowCount, columnCount, classCount }) => {
    const tried = classCount > 0 ? Math.sqrt(columnCount) : columnCount;
    return { kind, trees: Math.max(4, Math.min(100, 4 * Math.round(cells / (4 * rowCount * tried)))) };
  };
}

if (process.argv[1] === import.meta.filename) {
  const figures = await ours(JSON.parse(process.argv[2]), paperTable.load());
  console.log(JSON.stringify({ ...figures, peak: process.resourceUsage().maxRSS * 1024 }));
}
