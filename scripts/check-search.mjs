// Can a search be fooled, and does it find what is there? Runs tune and select on simulated markets whose truth is known.
// usage: node scripts/check-search.mjs [MARKETS]   (after `npm run build`; it takes several minutes)
import { select, tune } from '../dist/index.js';
import { onMarkets, report } from './simulated-searches.mjs';

const markets = Number(process.argv[2] ?? 40);
const PLANTED = 'return_20';

const space = {
  'learner.minLeaf': { from: 5, to: 200, log: true, whole: true },
  'signal.share': { from: 0.05, to: 0.9 },
  'trading.stops.stopLoss': { from: 0.01, to: 0.2 },
};
const features = [PLANTED, 'volume_5', 'beta', 'swing_10', 'echo_volume'];

const noise = await onMarkets(markets, { stocks: 1, bars: 2000 }, (prices, options) =>
  tune(
    { prices, features, learner: { kind: 'extra-trees', trees: 3 } },
    { ...options, space, mask: true, trials: 500, population: 50, keepShare: 1, folds: 1 },
  ).then(({ record }) => record),
);
const planted = await onMarkets(markets / 2, { stocks: 20, bars: 2000, signal: 0.15 }, (prices, options) =>
  select(
    { prices, features, label: { kind: 'direction', horizon: 10 } },
    { ...options, methods: ['permutation', 'subsets', 'forward', 'lasso'], least: 1 },
  ).then(({ record }) => record),
);

const rarely = (share) => share <= 0.1;
const nearlyAlways = (share) => share >= 0.9;
const isSupported = ({ verdict }) => Object.values(verdict).includes('supported');
const looksGood = ({ leaders }) => leaders[0].score > 1;
const controlIsFarBehind = ({ evidence: { permutation } }) =>
  permutation.control.mean < permutation.importances[0].mean / 3;

console.log('| Outcome | Markets |\n|---|---|');
report(noise, 'Noise: the best of 500 had a Sharpe ratio above 1 in the search', looksGood);
report(noise, 'Noise: it was called supported on any question', isSupported, rarely);
report(noise, 'Noise: its deflated Sharpe ratio passed 95%', ({ overfitting }) => overfitting.deflatedSharpe > 0.95);
report(planted, 'Planted: its feature was selected', ({ selected }) => selected.includes(PLANTED), nearlyAlways);
report(
  planted,
  'Planted: it was the first to clear the control',
  ({ evidence }) => evidence.permutation.columns[0] === 0,
  nearlyAlways,
);
report(planted, 'Planted: the control had under a third of its importance', controlIsFarBehind, nearlyAlways);
report(planted, 'Planted: only it cleared the control', ({ evidence }) => evidence.permutation.columns.join() === '0');
