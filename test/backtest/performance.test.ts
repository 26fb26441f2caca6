import { expect, test } from 'vitest';
import { backtest } from '../../src/backtest/backtest.ts';
import { FREE, marketOf, signalsOf, tradeOne } from './support.ts';

const near = (value, digits = 8) => expect.closeTo(value, digits);
const MONTHS = ['2020-10-31', '2020-11-30', '2020-12-31', '2021-01-31', '2021-02-28'];
// Returns of +10%, -20%, +25% and +10%.
const monthly = marketOf({ A: [100, 110, 88, 110, 121] }, {}, MONTHS);
const AT_CLOSE = { ...FREE, fill: 'same-close' };

test('the figures of a curve follow their formulas', () => {
  const { performance } = backtest(monthly, signalsOf(['b']), { ...AT_CLOSE, riskFreeRate: 0.12 });
  const volatility = Math.sqrt((12 * (2 * 0.0375 ** 2 + 0.2625 ** 2 + 0.1875 ** 2)) / 3);
  const excess = [0.1, -0.2, 0.25, 0.1].map((move, i) => move - (0.12 * [30, 31, 31, 28][i]) / 365.25);
  const meanExcess = excess.reduce((total, move) => total + move) / 4;
  const variance = excess.reduce((total, move) => total + (move - meanExcess) ** 2, 0) / 3;
  const cagr = 1.21 ** (365.25 / 120) - 1;
  expect(performance).toMatchObject({
    totalReturn: near(0.21),
    cagr: near(cagr),
    volatility: near(volatility),
    sharpe: near(meanExcess * Math.sqrt(12 / variance)),
    sortino: near((meanExcess / Math.abs(excess[1] / 2)) * Math.sqrt(12)),
    maxDrawdown: near(-0.2),
    longestDrawdownDays: 62,
    calmar: near(cagr / 0.2),
    alpha: near(0),
    beta: near(1),
  });
});

test('idle cash earns the risk-free rate, and so has no Sharpe ratio', () => {
  const { performance } = backtest(monthly, signalsOf(['h']), { cash: 1000, riskFreeRate: 0.12 });
  const grown = [30, 31, 31, 28].reduce((cash, days) => cash * (1 + (0.12 * days) / 365.25), 1000);
  expect(performance).toMatchObject({ finalEquity: near(grown), sharpe: NaN, alpha: near(0) });
});

test('returns by month and year compound from the close before', () => {
  const result = backtest(monthly, signalsOf(['bs']), AT_CLOSE);
  expect(result.monthly.map(({ period }) => period)).toEqual(['2020-11', '2020-12', '2021-01', '2021-02']);
  expect(result.yearly).toEqual([
    { period: '2020', return: near(0.1), benchmarkReturn: near(-0.12) },
    { period: '2021', return: near(0), benchmarkReturn: near(0.375) },
  ]);
});

test('win rate, profit factor and turnover count the closed trades and the fills', () => {
  const { performance } = tradeOne([100, 100, 130, 100, 90], 'bsbs', { sizing: { amount: 1000 } });
  expect(performance).toMatchObject({ closedTrades: 2, winRate: 0.5, profitFactor: near(3), averageBarsHeld: 1 });
  expect(performance.turnover).toBeCloseTo(((1 + 1.3 + 1 / 1.3 + 0.9 / 1.3) / 2) * (365.25 / 4), 8);
});

test('an account that never trades has no ratios, and says so', () => {
  const { performance, flags, risk, costs } = tradeOne([100, 101, 99], 'h');
  expect(performance).toMatchObject({ totalReturn: 0, maxDrawdown: 0, sharpe: NaN, calmar: NaN, profitFactor: NaN });
  expect(costs.breakEvenBps).toBeNaN();
  expect(flags.map(({ kind }) => kind)).toContain('no-trades');
  expect(risk.map(({ sentence }) => sentence).join()).not.toMatch(/NaN|undefined/);
});

test('a signal on the last bar gives an order and nothing else', () => {
  const { performance, orders, trades, risk } = tradeOne([100, 101], '.b');
  expect(performance).toMatchObject({ finalEquity: 1000, benchmarkReturn: 0, cagr: NaN });
  expect([orders.length, trades.length]).toEqual([1, 0]);
  expect(risk.map(({ sentence }) => sentence).join()).not.toMatch(/NaN|undefined/);
});

test('holding is never rebalanced, and a newcomer gets an average stake', () => {
  const holding = (bars) => backtest(marketOf(bars), signalsOf(['h']), AT_CLOSE).performance.benchmarkReturn;
  expect(holding({ A: [100, 200, 100], B: [100, 100, 100] })).toBeCloseTo(0, 12);
  expect(holding({ A: [100, 200, 200], B: [null, 10, 15] })).toBeCloseTo(2 * 1.25 - 1, 12);
});

test('holding at the same exposure earns that share of each return', () => {
  const { performance, benchmarks } = backtest(monthly, signalsOf(['b..s']), AT_CLOSE);
  expect(performance.averageExposure).toBeCloseTo(0.5, 12);
  expect(benchmarks.atExposure.totalReturn).toBeCloseTo(1.05 * 0.9 * 1.125 * 1.05 - 1, 12);
});

test('repeating the last move earns what the broker would pay for those signals', () => {
  const bars = [
    100,
    [99, 103, 98, 102],
    [103, 105, 101, 104],
    [105, 106, 99, 100],
    [98, 102, 97, 101],
    [102, 104, 100, 103],
  ];
  const { curves } = tradeOne(bars, '.bbsbb', { costBps: 25 });
  expect([...curves.lastMove]).toEqual([...curves.equity].map((value) => near(value)));
});

test('an index keeps its own calendar, and must cover the start', () => {
  const [index] = marketOf({ SPY: [50, 40, null, 60] }).stocks;
  const market = marketOf({ A: [100, 100, 100, 100] });
  const { curves, benchmarks } = backtest(market, signalsOf(['b']), FREE, { index });
  expect([...curves.index]).toEqual([1000, 1000, 1000, 1500]);
  expect(benchmarks.index).toMatchObject({ title: 'Holding SPY', totalReturn: 0.5 });
  const [late] = marketOf({ SPY: [null, null, 50, 60] }).stocks;
  expect(() => backtest(market, signalsOf(['b']), FREE, { index: late })).toThrow('trading starts on 2024-01-01');
});

test('trading again at the break-even cost leaves no lead, and at the zero-profit cost no profit', () => {
  const bars = Array.from({ length: 41 }, (_, day) => (day % 2 ? 100 : 100.5));
  const at = (costBps) => tradeOne(bars, 'bs'.repeat(20), { costBps });
  const { breakEvenBps, zeroProfitBps } = at(10).costs;
  const even = at(breakEvenBps);
  expect(even.performance.totalReturn).toBeCloseTo(even.benchmarks.atExposure.totalReturn, 3);
  expect(at(zeroProfitBps).performance.totalReturn).toBeCloseTo(0, 3);
  expect(zeroProfitBps).toBeCloseTo(25, 0);
});

test('the risk panel measures the six risks', () => {
  const volume = new Float64Array(3).fill(200);
  const { risk } = tradeOne([100, 100, [80, 84, 78, 82]], 'b', { stops: { stopLoss: 0.05 } }, { volume });
  expect(risk.map(({ kind }) => kind)).toEqual(['capital', 'market', 'margin', 'liquidity', 'overnight', 'volatility']);
  expect(Object.fromEntries(risk.flatMap(({ figures }) => figures.map((f) => [f.label, f.value])))).toMatchObject({
    'Most money in positions': 1000,
    'Worst closed trade': -200,
    "Holding's worst bar": near(-0.18),
    'Most cash borrowed': 0,
    "Largest share of a bar's volume": 0.05,
    'Worst opening gap': -0.2,
    'Stops passed by a gap': 1,
    'Worst bar': near(-0.2),
  });
});

test('the rebalanced benchmark makes its stakes equal again at the last close of each month', () => {
  const dates = ['2024-01-29', '2024-01-30', '2024-01-31', '2024-02-01', '2024-02-02'];
  const market = marketOf({ A: [100, 200, 300, 150, 300], B: [100, 100, 100, 100, 100] }, {}, dates);
  const { curves } = backtest(market, signalsOf(['h']), AT_CLOSE);
  expect([...curves.benchmark]).toEqual([1000, 1500, 2000, 1250, 2000].map((value) => near(value)));
  expect([...curves.rebalanced]).toEqual([1000, 1500, 2000, 1500, 2000].map((value) => near(value)));
});
