import { quoteUnitsOf } from '../market/currencies.ts';
import { sum } from '../numeric/statistics.ts';
import type { Order } from '../trade/ledger.ts';
import type { OrderPlan } from '../trade/orders-for.ts';
import type { DailySignals } from './daily-view.ts';
import type { Block } from './document.ts';
import { whole } from './format.ts';
import { capitalised } from './run-words.ts';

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
