import type { Holdings } from '../backtest/orders-for.ts';
import type { Order } from '../backtest/types.ts';
import { InputError } from '../core/input-error.ts';
import { quoteUnitsOf } from '../market/currencies.ts';
import type { Market } from '../market/market.ts';
import { type AccountRisk, accountRisk } from './account-risk.ts';

export type RiskSummary = Omit<AccountRisk, 'worstPeriods' | 'selfTest'>;

/** Each is absent for an account with no shares or no worth, and `afterOrders` also where there are no orders. */
export interface RiskOfOrders {
  readonly now?: RiskSummary;
  readonly afterOrders?: RiskSummary;
}

/** As if each order filled at the last close, with no cost. */
function afterFills({ cash, shares = {} }: Holdings, orders: readonly Order[]): Holdings {
  const counts = new Map(Object.entries(shares));
  let spent = 0;
  for (const order of orders) {
    const bought = order.action === 'buy' || order.action === 'cover' ? order.shares : -order.shares;
    counts.set(order.symbol, (counts.get(order.symbol) ?? 0) + bought);
    spent += (bought * order.price) / quoteUnitsOf(order);
  }
  return { cash: cash - spent, shares: Object.fromEntries(counts) };
}

/** An account whose risk cannot be measured still gets its orders. */
function measured(market: Market, holdings: Holdings): RiskSummary | undefined {
  try {
    const { worstPeriods, selfTest, ...summary } = accountRisk(market, holdings);
    return summary;
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

export function riskOfOrders(market: Market, holdings: Holdings, orders: readonly Order[]): RiskOfOrders {
  return {
    now: measured(market, holdings),
    afterOrders: orders.length > 0 ? measured(market, afterFills(holdings, orders)) : undefined,
  };
}
