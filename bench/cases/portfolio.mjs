// A weekly minimum-variance portfolio with capped weights, over ten simulated years. The peer has no risk forecast of its
// own, so it is given ours, and we are timed both with and without making it. Only we fill orders bar by bar.
import { writeFileSync } from 'node:fs';
import { backtest, buildMarket, riskModelOf, simulatePrices } from '../../dist/index.js';
import { runPeer, scale, timed, workPath } from '../harness.mjs';

const MAX_WEIGHT = 0.05;
const strategy = { kind: 'portfolio', base: 'minimum-variance', rebalance: 'week', band: 0, maxWeight: MAX_WEIGHT };
const trading = { strategy, costBps: 10, maxUsualVolumeShare: 'none' };

/** A market keeps its risk forecast, so a new one is built for each timing that includes it. */
async function timeOurs(stocks, repeats) {
  const histories = simulatePrices({ stocks, bars: Math.ceil(2520 * scale) });
  let [market, cold] = [undefined, Infinity];
  for (let i = 0; i < repeats; i++) {
    market = buildMarket(histories);
    cold = Math.min(cold, (await timed(() => backtest(market, undefined, trading))).seconds);
  }
  const { seconds: warm, value: result } = await timed(() => backtest(market, undefined, trading), 5);
  return { market, result, cold, warm };
}

function timePeer({ market, result }) {
  const { stocks, calendar } = market;
  const ours = new Map(result.weights.map(({ date, symbol, weight }) => [date + symbol, weight]));
  const dates = [...new Set(result.weights.map(({ date }) => date))];
  const days = dates.map((date) => calendar.indexOf(Date.parse(date)));
  const rows = days.flatMap((day, week) => {
    const { exposures, specificVariance } = riskModelOf(market).covarianceAt(day);
    const { values, columnCount } = exposures;
    return stocks.map(({ symbol, close }, stock) => [
      ...values.subarray(stock * columnCount, (stock + 1) * columnCount),
      specificVariance[stock],
      close.at(days[week + 1] ?? -1) / close[day] - 1,
      ours.get(dates[week] + symbol) ?? 0,
    ]);
  });
  const path = workPath('portfolio.bin');
  writeFileSync(path, Float64Array.from(rows.flat()));
  return runPeer('portfolio.py', [path, days.length, stocks.length, rows[0].length - 3, MAX_WEIGHT], 'portfolio');
}

export default async function* () {
  const small = await timeOurs(120, 3);
  const { plain, compiled } = timePeer(small);
  const against = (peer, { seconds, gap }) => ({
    peer,
    theirs: seconds,
    check: `weights differ by at most ${gap.toExponential(0)}`,
  });
  const same = { work: 'Weekly portfolio of 120 stocks, on the same risk forecast', ours: small.warm };
  yield { ...same, ...against('cvxpy', plain) };
  yield { ...same, ...against('cvxpy in factor form, compiled once', compiled) };
  yield { work: 'The same, with only our side making that forecast', ours: small.cold, ...against('cvxpy', plain) };
  const large = await timeOurs(1200, 1);
  const times = (name) => (large[name] / small[name]).toFixed(1);
  yield {
    work: 'Weekly portfolio of 1,200 stocks',
    ours: large.warm,
    check: `${times('warm')} times as long as 120 stocks; with the forecast ${large.cold.toFixed(1)} s, or ${times('cold')} times`,
  };
}
