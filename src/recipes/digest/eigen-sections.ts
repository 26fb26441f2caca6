import type { Backtest } from '../../backtest/backtest.ts';
import type { Trade } from '../../backtest/types.ts';
import { whole, wholePercent } from '../../core/format.ts';
import { countBelow, pick } from '../../core/numeric/arrays.ts';
import { Matrix } from '../../core/numeric/matrix.ts';
import { mean } from '../../core/numeric/statistics.ts';
import { formatTime, parseIsoTime } from '../../core/time.ts';
import { observe } from '../../dataset/dataset.ts';
import { closingBars, eigenScores, type Scenario } from '../../dataset/features/rules/eigen-features.ts';
import { BUY } from '../../forecast/signals.ts';
import type { Block, Section } from '../../report/document.ts';
import type { Pair } from '../shared/both-ways.ts';
import { charted, columnsOf, textColumns } from '../shared/document.ts';
import { bothAccountsBlocks } from '../shared/trading.ts';
import { type Ballots, returnsWhere, shareRisen } from './eigen-ballots.ts';

const DAYS_CHARTED = 250;
const PURCHASES_LISTED = 2000;

const GRADE_NOTE =
  "A risk grade is the share of the vote that was against. It is the method's label: a purchase of any grade can lose.";

const TITLES: Record<Scenario, string> = {
  1: 'Scenario 1: the largest eigenvalue of X Xᵀ',
  2: 'Scenario 2: the largest eigenvalue of the autocorrelation matrix',
};

const READINGS: Record<Scenario, string> = {
  1: 'On prices this score is close to 45 times the square of their mean, so its votes follow the trend.',
  2: 'This score is high when the slices move steadily, whether up or down.',
};

/** The scores and the day's other figures, for the stock of the last vote. */
function scoreBlocks({ rows: { market }, signals }: Ballots, scenario: Scenario): Block[] {
  const stock = market.stocks[signals.stock[signals.stock.length - 1]];
  const { x, rowOfBar } = observe({ ...market, stocks: [stock] }, eigenScores);
  const bars = closingBars(stock)
    .filter((bar) => rowOfBar[0][bar] >= 0)
    .subarray(-DAYS_CHARTED);
  const days = Matrix.pickRows(x, pick(rowOfBar[0], bars));
  const names = eigenScores.map(({ name }) => name);
  const valuesOf = (name: string) => charted(Matrix.column(days, names.indexOf(name)));
  const ofScore = ['', '_mean', '_variance', '_deviation'].map((suffix) => `eigen${scenario}${suffix}`);
  const columns = [...ofScore, 'slice_mean', 'rising_volume', 'falling_volume'].map(valuesOf);
  const dates = Array.from(bars, (bar) => formatTime(stock.time[bar], false));
  return [
    {
      kind: 'lines',
      title: `${stock.symbol}: the daily score`,
      series: [
        { name: 'Score', x: dates, y: columns[0] },
        { name: 'Mean of the 30 days before', x: dates, y: columns[1], muted: true },
      ],
    },
    {
      kind: 'table',
      title: `${stock.symbol}: day by day`,
      columns: [
        { title: 'Date' },
        ...columnsOf('significant', 'Score', 'Mean', 'Variance', 'Deviation', 'Mean price'),
        ...columnsOf('whole', 'Rising volume', 'Falling volume'),
      ],
      rows: dates.map((date, at) => [date, ...columns.map((values) => values[at])]).reverse(),
    },
  ];
}

function gradesBlock({ shares, closing, signals, returns }: Ballots): Block {
  const closingShares = pick(shares, closing);
  const rowOf = (share: number) => {
    const moves = returnsWhere(returns.tradable, (at) => closingShares[at] === share);
    const isBuy = signals.signal[closingShares.indexOf(share)] === BUY;
    const advice = isBuy ? `buy, risk grade ${wholePercent(1 - share)}` : 'stay out';
    return [share, advice, moves.length, shareRisen(moves), mean(moves)];
  };
  return {
    kind: 'table',
    title: 'Each grade of risk, against what followed',
    note: GRADE_NOTE,
    columns: [
      ...columnsOf('percent', 'Share of the vote'),
      { title: 'Advice' },
      ...columnsOf('whole', 'Days'),
      ...columnsOf('percent', 'Rose next day'),
      ...columnsOf('signedPercent', 'Mean return'),
    ],
    rows: [...new Set(closingShares)].sort((a, b) => b - a).map(rowOf),
  };
}

function purchasesBlock({ rows, shares }: Ballots, trades: readonly Trade[]): Block {
  const { market, rowOfBar } = rows;
  const indexOf = new Map(market.stocks.map(({ symbol }, index) => [symbol, index]));
  const riskOf = ({ symbol, entryDate }: Trade) => {
    const index = indexOf.get(symbol) as number;
    return 1 - shares[rowOfBar[index][countBelow(market.stocks[index].time, parseIsoTime(entryDate)) - 1]];
  };
  const latest = trades.slice(-PURCHASES_LISTED).reverse();
  const omission = `The last ${whole(latest.length)} of ${whole(trades.length)} trades.`;
  return {
    kind: 'table',
    title: 'Purchases, as tradable',
    note: latest.length < trades.length ? `${omission} ${GRADE_NOTE}` : GRADE_NOTE,
    columns: [
      ...textColumns('Symbol', 'Bought', 'Sold'),
      ...columnsOf('percent', 'Risk grade'),
      ...columnsOf('signedPercent', 'Return'),
    ],
    rows: latest.map((trade) => [
      trade.symbol,
      trade.entryDate,
      trade.exitReason === 'open' ? 'still held' : trade.exitDate,
      riskOf(trade),
      trade.return,
    ]),
  };
}

export function scenarioSection(scenario: Scenario, ballots: Ballots, accounts: Pair<Backtest>): Section {
  return {
    title: TITLES[scenario],
    text: READINGS[scenario],
    blocks: [
      gradesBlock(ballots),
      ...scoreBlocks(ballots, scenario),
      ...bothAccountsBlocks(accounts),
      purchasesBlock(ballots, accounts.tradable.trades),
    ],
  };
}
