// `node test/stored/make.mjs NAME` stores what this build writes, from simulated prices, in fixtures/NAME, with the
// results that it gets from them. Add a set when a format's version rises. A released set is never made again.
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { learner, Matrix, run, saveModel, signals, simulatePrices, tune } from '../../dist/index.js';
import { modelOutputs, signalsOn, trackedSignals } from './results.mjs';

const tree = { kind: 'decision-tree', maxDepth: 2 };
const forest = { trees: 2, minLeaf: 6 };
const LEARNERS = {
  'extra-trees': forest,
  'random-forest': { ...forest, task: 'regression' },
  bagging: forest,
  'decision-tree': tree,
  'gradient-boosting': { rounds: 2, minLeaf: 6 },
  id3: {},
  c45: {},
  'linear-regression': { task: 'regression' },
  'ridge-regression': { task: 'regression' },
  'logistic-regression': {},
  'naive-bayes': {},
  qda: {},
  'nearest-neighbors': {},
  svm: {},
  'neural-network': { hiddenLayers: [4] },
  discretised: { learner: 'id3' },
  'vote-count': {},
  'rough-set': { precision: 0.55, minRows: 2 },
  'hidden-markov': { learner: tree, regimes: 2 },
  scaled: { learner: tree },
  sampled: { learner: tree, maxRows: 40 },
  calibrated: { learner: tree },
  voting: { learners: [tree, 'naive-bayes'] },
  'random-subspace': { learner: tree, members: 2 },
  abstaining: { learner: tree },
  tuned: { learner: tree, space: { maxDepth: [1, 2] } },
  selected: { learner: tree },
};
const DATES = { testFrom: '2001-02-01', tested: '2001-05-31', refitted: '2001-07-31' };

function writePrices() {
  for (const { symbol, time, open, high, low, close, volume } of simulatePrices({ stocks: 2, bars: 420 })) {
    const lines = Array.from(time, (at, bar) => {
      const prices = [open, high, low, close].map((column) => column[bar].toFixed(2));
      return [new Date(at).toISOString().slice(0, 10), ...prices, Math.round(volume[bar])].join();
    });
    writeFileSync(`prices/${symbol}.csv`, ['Date,Open,High,Low,Close,Volume', ...lines, ''].join('\n'));
  }
}

async function writeModels() {
  const rows = Array.from({ length: 60 }, (_, row) => [1, 2.3, 3.7, 5.1].map((pace) => 2 * Math.sin(pace * row)));
  const values = rows.map(([a, b], row) => a + b / 2 + Math.cos(row * row) / 3);
  const classes = values.map((value) => Number(value > -0.7) + Number(value > 0.7));
  const outputs = {};
  for (const [kind, options] of Object.entries(LEARNERS)) {
    const y = options.task === 'regression' ? values : classes;
    await saveModel(`models/${kind}.treecast`, await learner({ kind, ...options }).fit(Matrix.fromRows(rows), y));
    outputs[kind] = await modelOutputs(`models/${kind}.treecast`);
  }
  return outputs;
}

/** The default study, then daily updates that log signals and refit. */
async function writeRun() {
  const study = { prices: 'prices', testFrom: DATES.testFrom, validation: { refit: 'quarter' } };
  const { record } = await run({ ...study, data: { to: DATES.tested } }, { out: 'run' });
  await signals('run', { data: { to: DATES.tested } });
  await signals('run', { data: { to: DATES.refitted }, refit: true });
  return { trials: record.trials, verdict: record.verdict, finalEquity: record.backtest.finalEquity };
}

async function writeSearch() {
  const study = { prices: 'prices', features: ['return_5', 'return_20'], learner: tree };
  const options = { method: 'grid', space: { 'learner.maxDepth': [1, 2] }, folds: 2, out: 'search' };
  const { record, document } = await tune(study, options);
  return { trials: record.trials, lead: document.lead };
}

const set = join(import.meta.dirname, 'fixtures', process.argv[2]);
if (existsSync(set)) throw new Error(`${set} exists, and a stored set is never replaced.`);
mkdirSync(join(set, 'prices'), { recursive: true });
process.chdir(set);

writePrices();
const made = { models: await writeModels(), run: await writeRun(), search: await writeSearch() };
// A report is large, and treecast never reads one.
for (const folder of ['run', 'search']) rmSync(`${folder}/report.html`);
// A manifest notes where its folder was written.
for (const file of ['run/.treecast-files.json', 'search/.treecast-files.json'])
  writeFileSync(file, readFileSync(file, 'utf8').replaceAll(process.cwd(), '/project'));

const daily = {};
for (const date of [DATES.tested, DATES.refitted]) daily[date] = await signalsOn(set, date);
writeFileSync('expected.json', `${JSON.stringify({ ...made, daily, tracked: await trackedSignals(set) }, null, 1)}\n`);
