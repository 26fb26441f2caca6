// A worker's part of a sweep: some candidates, traded side by side.
import type { Trading } from '../../backtest/options.ts';
import { replayReturns } from '../../backtest/replay.ts';
import { decode, encode } from '../../core/codec.ts';
import type { Task } from '../../core/executor.ts';
import { sharedArray } from '../../core/numeric/arrays.ts';
import { periodsPerYear } from '../../core/time.ts';
import { layRows } from '../../dataset/rows.ts';
import { FormulaEvaluator } from '../../formula/evaluator.ts';
import type { Market } from '../../market/market.ts';
import { sharpeRatio } from '../../metrics/sharpe.ts';
import { parseRule, type RuleText, ruleSignalsOn } from '../../study/rule-signals.ts';
import type { Trial } from '../trial-log.ts';

const MARKET_FORMAT = { name: 'market', version: 1 };

/** What all of a sweep's batches have in common. */
export interface SweepSetting {
  /** Tells a worker that it has met this sweep before. */
  readonly id: string;
  /** From `packMarket`. */
  readonly market: Uint8Array;
  readonly trading: Trading;
  /** The longest of any candidate. */
  readonly warmUp: number;
  readonly maxCacheBytes: number;
}

export interface RuleTrial extends Trial {
  readonly sharpe: number;
}

/** As one array, a market reaches a thread with no copy, and a cluster's worker only once. */
export function packMarket(market: Market): Uint8Array {
  const bytes = encode(MARKET_FORMAT, market);
  const shared = sharedArray(Uint8Array, bytes.length);
  shared.set(bytes);
  return shared;
}

function prepare({ id, market: packed, warmUp, maxCacheBytes }: SweepSetting) {
  const market = decode(MARKET_FORMAT, packed, 'The sweep') as Market;
  const rows = layRows(market, warmUp);
  const signalsOf = ruleSignalsOn(rows, new FormulaEvaluator(market, { maxCacheBytes }));
  return { id, market, firstDay: rows.day[0], signalsOf };
}

/** The indicators and estimates of the latest sweep. Nothing says when it is over, so the hold on them is weak. */
let latest: WeakRef<ReturnType<typeof prepare>> | undefined;

export const sweepTask: Task<SweepSetting & { readonly rules: readonly RuleText[] }, RuleTrial[]> = {
  name: 'sweep',
  run(input) {
    const known = latest?.deref();
    const prepared = known?.id === input.id ? known : prepare(input);
    latest = new WeakRef(prepared);
    const { market, firstDay, signalsOf } = prepared;
    const signals = input.rules.map((text) => signalsOf(parseRule(market, text)));
    const periods = periodsPerYear(market.calendar);
    return replayReturns(market, signals, input.trading, firstDay).map((returns) => ({
      sharpe: sharpeRatio(returns, periods),
      returns: new Float32Array(returns),
    }));
  },
};
