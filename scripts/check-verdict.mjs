// Is the verdict calibrated? Runs the default study on simulated markets whose truth is known.
// usage: node scripts/check-verdict.mjs [MARKETS [NAME]]   (after `npm run build`; it takes several minutes)
import { buildMarket, runStudy, simulatePrices } from '../dist/index.js';

const markets = Number(process.argv[2] ?? 100);
const QUESTIONS = ['size', 'direction', 'profit'];
const rarely = (share) => share <= 0.05;
const nearlyAlways = (share) => share >= 0.95;

/** From one stock to twenty, over two to twelve years. */
const shapeOf = (seed) =>
  [
    { stocks: 1, bars: 504 },
    { stocks: 1, bars: 3000 },
    { stocks: 3, bars: 2000 },
    { stocks: 10, bars: 1500 },
    { stocks: 20, bars: 1500 },
  ][seed % 5];

/** Quotes that flatter a forecast, alone and together. Seven kinds and five shapes meet in every pairing. */
const trapOf = (seed) =>
  [
    { spread: 0.03, volume: 20_000 },
    { spread: 0.03, copiedOpens: true, volume: 20_000 },
    { spread: 0.02, closesOnly: true },
    { staggeredCloses: true, marketShare: 0.6, closesOnly: true },
    { staggeredCloses: true, marketShare: 0.6, copiedOpens: true },
    { spread: 0.02, volume: 500, untraded: 0.3 },
    { spread: 0.02, copiedOpens: true, staggeredCloses: true, volume: 2000, untraded: 0.1 },
  ][seed % 7];

function simulatedMarket({ closesOnly, ...options }) {
  const histories = simulatePrices(options);
  return buildMarket(closesOnly ? histories.map(({ symbol, time, close }) => ({ symbol, time, close })) : histories);
}

const scenarios = [
  {
    name: 'Planted direction, 30 stocks, 10 years',
    count: markets / 5,
    simulation: () => ({ stocks: 30, bars: 2520, signal: 0.1 }),
    expected: { direction: nearlyAlways },
  },
  {
    name: 'No signal; unequal, constant volatility',
    count: markets,
    simulation: (seed) => ({ ...shapeOf(seed), clustering: false }),
    expected: { size: rarely, direction: rarely, profit: rarely },
  },
  {
    name: 'Volatility clustering alone',
    count: markets,
    simulation: shapeOf,
    expected: { size: (share) => share > 0.5, direction: rarely, profit: rarely },
  },
  {
    name: 'Clustering, with spreads, copied opens, staggered closes or thin volume',
    count: markets,
    simulation: (seed) => ({ ...shapeOf(seed), ...trapOf(seed) }),
    expected: { direction: rarely, profit: rarely },
  },
];

console.log('| Markets | Count | Size supported | Direction supported | Profit supported |\n|---|---|---|---|---|');
for (const [index, { name, count, simulation, expected }] of scenarios.entries()) {
  if (!name.includes(process.argv[3] ?? '')) continue;
  const verdicts = [];
  for (let i = 1; i <= count; i++) {
    const market = simulatedMarket({ ...simulation(i), seed: 1000 * index + i });
    const { summary } = await runStudy(market, {}, { threads: Number(process.env.THREADS) || undefined });
    verdicts.push(summary.verdict);
    console.error(name, i, market.stocks.length, ...Object.values(summary.verdict));
  }
  const supported = (question) => verdicts.filter((verdict) => verdict[question] === 'supported').length;
  console.log(`| ${name} | ${count} | ${QUESTIONS.map(supported).join(' | ')} |`);
  if (Object.entries(expected).some(([question, holds]) => !holds(supported(question) / count))) process.exitCode = 1;
}
