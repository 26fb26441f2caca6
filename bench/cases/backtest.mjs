// Random signals with stops on market/us. Both sides are warm, start from prices and signals in memory, and give the
// final equity, Sharpe ratio, drawdown and benchmark return, with the trades as records of numbers.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { backtest, loadMarket } from '../../dist/index.js';
import { runPeer, scale, sharedPath, timed, workPath } from '../harness.mjs';

const stops = { stopLoss: 0.05, takeProfit: 0.1 };
// The rules that vectorbt has too.
const flat = { stops, costBps: 10, maxUsualVolumeShare: 'none' };
// from_signals departs from our rules in rare trades: it takes the stop on a bar that opened beyond the target, and
// rounding makes it miss some exact touches.
const RULES = {
  signals: { peer: 'vectorbt from_signals', options: { ...flat, fill: 'next-close', sizing: { amount: 250 } } },
  defaults: { peer: 'vectorbt from_order_func', options: flat },
};
const CALL_SHARE = 0.1;

/** The same random calls as rows for treecast, and beside the prices as days-by-stocks tables for vectorbt. */
function makeInputs({ stocks, calendar }) {
  const size = calendar.length * stocks.length;
  const tables = new Float64Array(5 * size).fill(NaN);
  let state = 1;
  for (const [column, { day, open, high, low, close }] of stocks.entries()) {
    for (let bar = 0; bar < day.length; bar++) {
      state = (state * 48_271) % 2_147_483_647;
      const draw = state / 2_147_483_647;
      const call = Number(draw < CALL_SHARE) - Number(draw > 1 - CALL_SHARE);
      for (const [table, value] of [open[bar], high[bar], low[bar], close[bar], call].entries()) {
        tables[table * size + day[bar] * stocks.length + column] = value;
      }
    }
  }
  const calls = tables.subarray(4 * size);
  const cells = Int32Array.from(calls.keys()).filter((cell) => !Number.isNaN(calls[cell]));
  const signals = {
    day: cells.map((cell) => Math.floor(cell / stocks.length)),
    stock: cells.map((cell) => cell % stocks.length),
    signal: Int8Array.from(cells, (cell) => calls[cell]),
  };
  return { tables, signals };
}

function agreement({ stocks, calendar }, { trades, performance }, theirs) {
  const dateOf = (day) => new Date(calendar[day]).toISOString().slice(0, 10);
  const byEntry = new Map(trades.map((trade) => [`${trade.symbol} ${trade.entryDate}`, trade]));
  const same = theirs.trades.filter(([stock, entryDay, exitDay, entryPrice, exitPrice, pnl]) => {
    const ours = byEntry.get(`${stocks[stock].symbol} ${dateOf(entryDay)}`);
    const gaps = [ours?.entryPrice - entryPrice, ours?.exitPrice - exitPrice, ours?.pnl - pnl];
    return ours?.exitDate === dateOf(exitDay) && gaps.every((gap) => Math.abs(gap) < 1e-6);
  });
  const total = Math.max(trades.length, theirs.trades.length);
  const equities = [performance.finalEquity, theirs.equity].map((equity) => equity.toFixed(2));
  return `${same.length} of ${total} trades the same; final equity ${equities.join(' and ')}`;
}

export default async function* () {
  const files = readdirSync(sharedPath('market/us')).map((name) => sharedPath('market/us', name));
  const loaded = await loadMarket(files.slice(0, Math.ceil(files.length * scale)));
  // vectorbt knows nothing of halts, of opens that copy the last close, or of bars locked at one price.
  const stocks = loaded.stocks.map((stock) => ({
    ...stock,
    tradable: stock.tradable.map(() => 1),
    open: stock.open.map((price) => price * (1 + 1e-6)),
    high: stock.high.map((price) => price * (1 + 2e-6)),
  }));
  const market = { ...loaded, stocks };
  const { tables, signals } = makeInputs(market);
  const [input, output] = ['backtest.bin', 'backtest.json'].map(workPath);
  writeFileSync(input, tables);
  runPeer('backtest.py', [input, market.calendar.length, stocks.length, output], 'vectorbt');
  const peers = JSON.parse(readFileSync(output, 'utf8'));
  for (const [name, { peer, options }] of Object.entries(RULES)) {
    const { seconds, value } = await timed(() => backtest(market, signals, options), 6);
    yield {
      work: `Backtest with stops, ${stocks.length} stocks, ${2 * value.trades.length} fills`,
      ours: seconds,
      peer,
      theirs: peers[name].seconds,
      check: agreement(market, value, peers[name]),
    };
  }
}
