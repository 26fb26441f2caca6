import type { OrderPlan } from '../backtest/orders-for.ts';
import type { Notices } from '../core/notice.ts';
import type { LatestSignal } from '../forecast/latest-signals.ts';
import type { DataWarning } from '../market/market.ts';
import type { Judgement } from '../study/judge-signals.ts';
import type { RiskOfOrders } from './account-risk-orders.ts';
import type { Problem } from './problems.ts';

export interface WhenToAct {
  readonly at: 'open' | 'close';
  /** When the next bar is expected. A holiday that is not known puts it off. */
  readonly date: string;
  readonly text: string;
}

/** What `signals` gives, ready for JSON. A figure that does not exist is NaN. */
export interface DailySignals extends Notices, Pick<Judgement, 'verdict' | 'trials' | 'horizon'> {
  /** `nothing-new`: these signals were logged before, or the market may have been shut since. `problem`: see `problems`. */
  readonly status: 'new' | 'nothing-new' | 'problem';
  /** The last bar of the prices. */
  readonly asOf: string;
  /** True when there are no `problems`. */
  readonly isCurrent: boolean;
  /** Why these are not the signals that the tested study would give today. Show them wherever the signals show. */
  readonly problems: readonly Problem[];
  readonly act: WhenToAct;
  /** For a backtest's folder, `idea` is what is followed, and `trainedThrough` is where its test ended. */
  readonly model: {
    readonly id: string;
    readonly idea?: string;
    readonly trainedThrough: string;
    readonly refitDue: string | null;
  };
  /** Best score first. */
  readonly signals: readonly LatestSignal[];
  /** The stocks from outside the model's universe. */
  readonly newcomers: readonly string[];
  /** Only where holdings or cash were given. */
  readonly account?: OrderPlan;
  /** Of that account, over the next bar. */
  readonly risk?: RiskOfOrders;
  /** `error` says why the signals could not be added. */
  readonly log: { readonly file: string; readonly added: number; readonly error?: string };
  readonly warnings: readonly DataWarning[];
}
