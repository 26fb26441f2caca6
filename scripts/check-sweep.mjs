// Can a sweep be fooled, and does it find what is there? Sweeps 1,000 rules on simulated markets whose truth is known.
// usage: node scripts/check-sweep.mjs [MARKETS]   (after `npm run build`; it takes a few minutes)
import { backtestIdea } from '../dist/index.js';
import { onMarkets, report } from './simulated-searches.mjs';

const markets = Number(process.argv[2] ?? 100);
const config = { rule: 'sma(close, fast) > sma(close, slow)', sweep: { fast: '1..25', slow: '10..205:5' } };
const sweep = async (prices, { threads }) => (await backtestIdea({ prices, ...config }, { threads })).summary;

const noise = await onMarkets(markets, { stocks: 1, bars: 2520 }, sweep);
const planted = (trend) => onMarkets(Math.ceil(markets / 10), { ...trend, bars: 5040, marketShare: 0 }, sweep);
const strong = await planted({ stocks: 20, signal: 0.3 });
const weak = await planted({ stocks: 10, signal: 0.2 });

const rarely = (fraction) => fraction <= 0.05;
const nearlyAlways = (fraction) => fraction >= 0.9;
const supports = (question) => (summary) => summary.verdict[question] === 'supported';
const beatHolding = ({ sweep }) => sweep.winner.sharpe > sweep.holdingSharpe;

console.log('| Outcome | Markets |\n|---|---|');
report(noise, 'Noise: the winner beat holding in the search', beatHolding);
report(noise, 'Noise: Profit was supported', supports('profit'), rarely);
report(noise, 'Noise: Direction was supported', supports('direction'), rarely);
report(
  noise,
  'Noise: the win was called more than luck',
  ({ overfitting }) => overfitting.status === 'supported',
  rarely,
);
report(strong, 'Strong trend: Profit was supported', supports('profit'), nearlyAlways);
report(strong, 'Strong trend: Direction was supported', supports('direction'), nearlyAlways);
report(weak, 'Weaker trend: Profit was supported', supports('profit'));
report(weak, 'Weaker trend: Direction was supported', supports('direction'));
