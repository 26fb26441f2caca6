// Cross-validates a table of its own, with no cast. It is type-checked against the installed package, then run.
import { toCsv, toRecords } from 'treecast';
import { crossValidate, extraTrees, walkForward } from 'treecast/learn';
import { classScores, logLoss } from 'treecast/metrics';

type Signal = 'sell' | 'hold' | 'buy';

const signalOf = (move: number): Signal => (move > 0.3 ? 'buy' : move < -0.3 ? 'sell' : 'hold');
const table = Array.from({ length: 900 }, (_, i) => ({
  date: new Date(Date.UTC(2023, 0, 1 + (i % 300))).toISOString().slice(0, 10),
  momentum: Math.sin(i),
  noise: i % 50 === 0 ? null : Math.cos(7 * i),
  signal: signalOf(Math.sin(i)),
}));
const x = table.map(({ momentum, noise }) => [momentum, noise]);
const y = table.map(({ signal }) => signal);
const dates = table.map(({ date }) => date);

const result = await crossValidate(extraTrees({ trees: 20 }), x, y, {
  dates,
  horizon: 5,
  classes: ['sell', 'hold', 'buy'],
  validation: { kind: 'walk-forward', folds: 3 },
  importance: true,
  featureNames: ['momentum', 'noise'],
});
const [first] = toRecords(result);
const truth: Signal = first.truth;
const [momentum, noise] = result.importances;

const [{ train, test }] = walkForward({ dates, horizon: 5 }, { folds: 3 });
const at = <Value>(values: Value[], rows: Int32Array) => Array.from(rows, (row) => values[row]);
const model = await extraTrees({ trees: 20 }).fit(at(x, train), at(y, train), { classes: result.classes });
const predicted: Signal[] = await model.predict(at(x, test));
const { scores } = result.folds[0];

const checks = {
  skill: result.scores.skill > 0.9,
  importance: momentum.mean > 10 * noise.mean,
  probability: first[`p_${truth}`] > 0.5,
  csv: toCsv(result).startsWith('date,row,fold,truth,predicted,p_sell,p_hold,p_buy\n'),
  accuracy: classScores(at(y, test), predicted, model.classes).accuracy === scores.accuracy,
  logLoss: logLoss(at(y, test), await model.predictProbabilities(at(x, test)), model.classes) === scores.logLoss,
};
if (Object.values(checks).includes(false)) throw new Error(JSON.stringify(checks));
