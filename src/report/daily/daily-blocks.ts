import type { OrderPlan } from '../../backtest/orders-for.ts';
import type { Order } from '../../backtest/types.ts';
import { whole } from '../../core/format.ts';
import { sum } from '../../core/numeric/statistics.ts';
import { capitalised, counted } from '../../core/words.ts';
import type { DailySignals } from '../../live/daily-view.ts';
import type { Figures, Tracking, TrackRecord } from '../../live/track-record.ts';
import { quoteUnitsOf } from '../../market/currencies.ts';
import { gainOrLoss, textBlocks } from '../cells.ts';
import type { Block, Cell, Column, Section } from '../document.ts';
import { trackedRangeBlocks } from '../range-blocks.ts';
import { riskOfOrdersBlocks } from '../risk-blocks.ts';
import { signalBlocks } from '../signal-table.ts';
import { leakBlocks } from '../verdict-blocks.ts';

export const modelWords = ({ idea, trainedThrough }: DailySignals['model']) =>
  idea
    ? `Tested on prices up to ${trainedThrough}: ${idea}.`
    : `The model learned from prices up to ${trainedThrough}.`;

function ordersTable(title: string, note: string | undefined, priceTitle: string, orders: readonly Order[]): Block {
  return {
    kind: 'table',
    title,
    note,
    columns: [
      { title: 'Stock' },
      { title: 'Order' },
      { title: 'Shares', format: 'whole' },
      { title: priceTitle, format: 'price' },
      { title: 'Value', format: 'whole' },
      { title: 'Why' },
    ],
    rows: orders.map(({ symbol, action, shares, price, currency, reason }) => [
      symbol,
      capitalised(action),
      Number.isInteger(shares) ? shares : { value: shares, format: 'significant' },
      price,
      (shares * price) / quoteUnitsOf({ currency }),
      reason,
    ]),
  };
}

export function orderBlocks({ equity, orders, wanted, stops, cappedByVolume }: OrderPlan): Block[] {
  const sharesIn = (list: readonly Order[]) =>
    sum(list.map(({ symbol, shares }) => (cappedByVolume.includes(symbol) ? 0 : shares)));
  const isCut = sharesIn(wanted) - sharesIn(orders) > 0.5;
  const title = `Orders for an account worth ${whole(equity)}`;
  const note = isCut ? 'Purchases are cut, all by the same factor, to fit the cash.' : undefined;
  const none = isCut ? 'None: the cash does not pay for one share.' : 'None.';
  const placed: Block =
    orders.length > 0 ? ordersTable(title, note, 'Last close', orders) : { kind: 'text', title, text: none };
  if (stops.length === 0) return [placed];
  return [
    placed,
    ordersTable('Stops to rest in the market', 'Place these once any orders have filled.', 'Level', stops),
  ];
}

/** Why the signals should not be acted on as they are. */
export const problemBlocks = ({ problems }: DailySignals) =>
  textBlocks(
    problems.map(({ message }) => message),
    { tone: 'bad', title: 'These signals are not current' },
  );

/** When to act comes last, so that it is what stays on a terminal's screen. */
export function dailySections(daily: DailySignals): Section[] {
  const { asOf, act, horizon, problems, leaks, account, model } = daily;
  const kinds = [...new Set(problems.map(({ kind }) => kind.replace('-', ' ')))];
  const caution = kinds.length > 0 ? `NOT CURRENT: ${kinds.join(', ')}. ` : '';
  return [
    {
      title: `Signals as of ${asOf}, for the next ${counted(horizon, 'bar')}`,
      blocks: [
        ...problemBlocks(daily),
        ...leakBlocks(leaks),
        ...signalBlocks(daily),
        ...(account ? orderBlocks(account) : []),
        ...riskOfOrdersBlocks(daily.risk),
        { kind: 'text', text: modelWords(model) },
        { kind: 'text', text: caution + act.text, tone: caution ? 'bad' : undefined },
      ],
    },
  ];
}

function rowsOf({ bySignal, spread, rankIc, interval }: Figures & Partial<TrackRecord>): [string, Cell][] {
  return [
    ...bySignal.flatMap(({ signal, rows, meanReturn, upShare }): [string, Cell][] => [
      [`${capitalised(signal)} signals`, { value: rows, format: 'whole' }],
      [`Mean return after a ${signal}`, gainOrLoss(meanReturn)],
      [`Rose after a ${signal}`, { value: upShare, format: 'percent' }],
    ]),
    ['Buys less sells', { low: null, high: null, ...interval, estimate: spread }],
    ['Rank IC', { value: rankIc, format: 'threePlaces' }],
  ];
}

function recordsTable({ asOf, horizon, live, late, expected }: Tracking): Block {
  const records: [Column, Figures][] = [
    [{ title: 'Live', help: 'Signals that were logged in time to act on. The interval is 95%.' }, live],
    [{ title: 'Backtest' }, expected],
  ];
  if (late.signals > 0) records.push([{ title: 'Logged late', help: 'Signals logged after the time to act.' }, late]);
  const columns = records.map(([, figures]) => rowsOf(figures));
  return {
    kind: 'table',
    title: 'Live against the backtest',
    note: `Returns over the ${counted(horizon, 'bar')} after each signal, from the first price that a trader could have got, before costs, on prices to ${asOf}.`,
    columns: [{ title: '' }, ...records.map(([column]) => ({ ...column, format: 'signedPercent' as const }))],
    rows: columns[0].map(([title], row) => [title, ...columns.map((cells) => cells[row][1])]),
  };
}

const spanOf = ({ signals, bars, from, to }: TrackRecord) =>
  `${counted(signals, 'signal')} on ${bars === 1 ? from : `${whole(bars)} bars, from ${from} to ${to}`}.`;

/** The conclusion, then the figures behind it. */
export function trackBlocks(tracking: Tracking): Block[] {
  const { live, late, pending, reading } = tracking;
  const counts = [
    ...(live.signals > 0 ? [`Live: ${spanOf(live)}`] : []),
    ...(late.signals > 0 ? [`Logged too late to act on, and so no evidence of live skill: ${spanOf(late)}`] : []),
    `${counted(pending, 'signal')} still without an outcome.`,
  ];
  return [{ kind: 'text', title: reading, text: counts }, recordsTable(tracking), ...trackedRangeBlocks(tracking)];
}

export function outcomesTable({ outcomes }: Tracking): Block {
  return {
    kind: 'table',
    title: 'The latest live signals with an outcome',
    columns: [
      { title: 'Stock' },
      { title: 'Date' },
      { title: 'Signal' },
      { title: 'Score', format: 'threePlaces' },
      { title: 'Return', format: 'signedPercent' },
    ],
    rows: outcomes
      .toReversed()
      .map((one) => [one.symbol, one.date, capitalised(one.signal), one.score, gainOrLoss(one.return)]),
  };
}
