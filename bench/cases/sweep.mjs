// 1,000 crossovers on market/us, each an account of all the stocks, on one thread. Both sides start from prices in memory
// and give each candidate's Sharpe ratio. The time is user CPU time; vectorbt's leaves out its compiling.
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { backtest, loadMarket, ruleSignals, sweep } from '../../dist/index.js';
import { runPeer, scale, sharedPath, workPath } from '../harness.mjs';

const steps = (from, step, count) => Array.from({ length: count }, (_, i) => from + i * step);
const grid = { fast: steps(2, 2, Math.max(2, Math.round(25 * scale))), slow: steps(55, 5, 40) };
const RULE = 'sma(close, fast) > sma(close, slow)';
// The rules that vectorbt's fastest path has too.
const trading = { costBps: 10, maxUsualVolumeShare: 'none', fill: 'next-close', sizing: { amount: 250 } };
/** The candidates whose trades are compared. The Sharpe ratios of all are. */
const checked = [grid.fast[0], grid.fast.at(-1)].map((fast) => ({ fast, slow: grid.slow.at(-1) }));

async function marketOf() {
  const files = readdirSync(sharedPath('market/us')).map((name) => sharedPath('market/us', name));
  const loaded = await loadMarket(files, { threads: 1 });
  // vectorbt knows nothing of halts.
  return { ...loaded, stocks: loaded.stocks.map((stock) => ({ ...stock, tradable: stock.tradable.map(() => 1) })) };
}

/** The final test is the last day alone, so that the search covers all the others. */
async function sweepAlone() {
  const market = await marketOf();
  const testFrom = new Date(market.calendar.at(-1)).toISOString().slice(0, 10);
  const start = process.cpuUsage();
  const { candidates } = await sweep(market, { rule: RULE, sweep: grid, trading, testFrom }, { threads: 1 });
  const seconds = process.cpuUsage(start).user / 1e6;
  return { seconds, peakBytes: process.resourceUsage().maxRSS * 1024, sharpes: candidates.map(({ sharpe }) => sharpe) };
}

function runVectorbt({ stocks, calendar }) {
  const days = calendar.length - 1;
  const closes = new Float64Array(calendar.length * stocks.length).fill(NaN);
  for (const [column, { day, close }] of stocks.entries()) {
    for (let bar = 0; bar < day.length; bar++) closes[day[bar] * stocks.length + column] = close[bar];
  }
  const [input, output] = ['sweep.bin', 'sweep.json'].map(workPath);
  writeFileSync(input, closes.subarray(0, days * stocks.length));
  runPeer('sweep.py', [input, JSON.stringify({ ...grid, days, checked }), output], 'vectorbt');
  return JSON.parse(readFileSync(output, 'utf8'));
}

function sameTrades(market, { trades, firstDay }) {
  const dateOf = (day) => new Date(market.calendar[day]).toISOString().slice(0, 10);
  const lastDate = dateOf(market.calendar.length - 1);
  let [same, total] = [0, 0];
  for (const [i, { fast, slow }] of checked.entries()) {
    const signals = ruleSignals(market, `sma(close, ${fast}) > sma(close, ${slow})`);
    const ours = backtest(market, signals, trading).trades.filter(({ entryDate }) => entryDate < lastDate);
    const byEntry = new Map(ours.map((trade) => [`${trade.symbol} ${trade.entryDate}`, trade]));
    same += trades[i].filter(([stock, entryDay, exitDay, entryPrice, , pnl]) => {
      const trade = byEntry.get(`${market.stocks[stock].symbol} ${dateOf(firstDay + entryDay)}`);
      const endsAlike = trade?.exitDate === dateOf(firstDay + exitDay) && Math.abs(trade.pnl - pnl) < 1e-6;
      // A trade that is open when the search ends has no exit to compare.
      return Math.abs(trade?.entryPrice - entryPrice) < 1e-6 && (endsAlike || trade.exitDate === lastDate);
    }).length;
    total += Math.max(ours.length, trades[i].length);
  }
  return `${same} of ${total} trades of ${checked.length} candidates the same`;
}

export default async function* () {
  // A process of its own has a peak of its own.
  const ours = JSON.parse(execFileSync(process.execPath, [fileURLToPath(import.meta.url)], { encoding: 'utf8' }));
  const market = await marketOf();
  const theirs = runVectorbt(market);
  const gap = Math.max(...ours.sharpes.map((sharpe, i) => Math.abs(sharpe - theirs.sharpes[i])));
  const peer = 'vectorbt from_signals';
  const work = `A sweep of ${ours.sharpes.length} crossovers, ${market.stocks.length} stocks`;
  const check = `${sameTrades(market, theirs)}; all Sharpe ratios within ${gap.toPrecision(1)}`;
  yield { work, ours: ours.seconds, peer, theirs: theirs.seconds, check };
  yield {
    work: 'Its peak memory',
    ours: ours.peakBytes / 2 ** 20,
    peer,
    theirs: theirs.peakBytes / 2 ** 20,
    unit: 'MB',
  };
}

if (process.argv[1] === fileURLToPath(import.meta.url)) console.log(JSON.stringify(await sweepAlone()));
