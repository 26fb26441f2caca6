// Is the verdict on signals, scores and weights calibrated? Judges them on simulated markets whose truth is known.
// usage: node scripts/check-ideas.mjs [MARKETS]   (after `npm run build`)
import { buildMarket, judgeSignals, ruleSignals, simulatePrices } from '../dist/index.js';

const markets = Number(process.argv[2] ?? 300);
const SHAPES = [
  { stocks: 1, bars: 750 },
  { stocks: 1, bars: 3000 },
  { stocks: 3, bars: 1500 },
  { stocks: 10, bars: 1000, turnover: 0.3 },
];

function only(signals, keeps) {
  const columns = Object.entries(signals).map(([name, column]) => [name, column.filter((_, row) => keeps(row))]);
  return Object.fromEntries(columns);
}

function asWeights(market, { day, stock, signal }) {
  return { day, stock, signal, weight: Float64Array.from(signal, (call) => (call > 0) / market.stocks.length) };
}

const rule = (text, exit) => (market) => ruleSignals(market, text, exit);
const momentum = rule('returns(close, 20)');
const IDEAS = {
  'A slow crossover': rule('sma(close, 50) > sma(close, 200)'),
  'Its opposite': rule('sma(close, 50) < sma(close, 200)'),
  'Momentum, as buys and sells': rule('returns(close, 20) > 0'),
  'A dip, with an exit': rule('rsi(close, 14) < 30', 'rsi(close, 14) > 60'),
  'Rare buys, and no sells': rule('returns(close, 5) < -0.08', 'close < 0'),
  'Momentum, as weights': (market) => asWeights(market, rule('returns(close, 20) > 0')(market)),
  'Momentum, as scores': momentum,
  'Scores that are always positive': rule('100 - rsi(close, 14)'),
  'Scores of the risers alone': (market, all = momentum(market)) => only(all, (row) => all.score[row] > 0),
  'Scores once a month': (market, all = momentum(market)) => only(all, (row) => all.day[row] % 21 === 0),
};

function tally(count, simulation) {
  const counts = Object.keys(IDEAS).map(() => ({ direction: 0, profit: 0, leaks: 0 }));
  for (let seed = 1; seed <= count; seed++) {
    const market = buildMarket(simulatePrices({ ...simulation(seed), seed }));
    Object.values(IDEAS).forEach((signalsOf, i) => {
      const signals = signalsOf(market);
      const trading = signals.weight && { strategy: { kind: 'weights' } };
      const { verdict, leaks } = judgeSignals(market, signals, { trading }).summary;
      counts[i].direction += verdict.direction === 'supported';
      counts[i].profit += verdict.profit === 'supported';
      counts[i].leaks += leaks.length;
    });
  }
  return counts;
}

const plantedCount = Math.ceil(markets / 30);
const walks = tally(markets, (seed) => SHAPES[seed % SHAPES.length]);
const planted = tally(plantedCount, () => ({ stocks: 20, bars: 2000, signal: 0.1 }));
console.log(
  `| Idea | Direction, of ${markets} random walks | Profit | Direction, of ${plantedCount} with momentum | Called a leak |`,
);
console.log('|---|---|---|---|---|');
Object.keys(IDEAS).forEach((name, i) => {
  const { direction, profit, leaks } = walks[i];
  console.log(`| ${name} | ${direction} | ${profit} | ${planted[i].direction} | ${leaks + planted[i].leaks} |`);
  if (Math.max(direction, profit) > 0.05 * markets) process.exitCode = 1;
});
