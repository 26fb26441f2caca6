import type { OrderPlan } from '../backtest/orders-for.ts';
import type { Order } from '../backtest/types.ts';
import { whole } from '../core/format.ts';
import { sum } from '../core/numeric/statistics.ts';
import { capitalised, counted } from '../core/words.ts';
import type { DailySignals } from '../live/daily-view.ts';
import { quoteUnitsOf } from '../market/currencies.ts';
import { textBlocks } from './cells.ts';
import type { Block, Section } from './document.ts';
import { signalBlocks } from './signal-table.ts';
import { leakBlocks } from './verdict-blocks.ts';

export const modelWords = ({ trainedThrough }: DailySignals['model']) =>
  `The model learned from prices up to ${trainedThrough}.`;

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
        { kind: 'text', text: modelWords(model) },
        { kind: 'text', text: caution + act.text, tone: caution ? 'bad' : undefined },
      ],
    },
  ];
}
