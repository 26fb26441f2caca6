import { groupBy, positionsWhere } from '../../core/numeric/arrays.ts';
import { normalCdf } from '../../core/numeric/distributions.ts';
import { formatTime, isIntraday } from '../../core/time.ts';
import type { RiskHistory, RiskSettings } from './value-at-risk.ts';

/** Before this many days, a volatility is little more than a guess. */
const WARM_UP = 20;
/** With fewer breaches than this to be expected, their count says too little. */
const MIN_EXPECTED = 5;
const ALPHA = 0.05;
const RECENT_TESTS = 250;

interface Breaches {
  /** Periods of one horizon that do not overlap. */
  readonly periods: number;
  /** How many of them lost more than the value at risk that was forecast at their start. */
  readonly breaches: number;
  readonly rate: number;
}

export interface SelfTest extends Breaches {
  readonly from: string | null;
  /** Of Kupiec's test: the probability of a count this far from the expected one, if the value at risk were right. */
  readonly pValue: number;
  readonly result: 'passed' | 'too-many' | 'too-few' | 'too-little-data';
  readonly years: readonly (Breaches & { readonly year: number })[];
  /** The latest periods, each dated at its end. */
  readonly recent: readonly { readonly date: string; readonly return: number; readonly valueAtRisk: number }[];
}

/** Kupiec (1995): 2 Σ observed × log(observed / expected), over breaches and the rest, is χ² with 1 degree of freedom. */
export function kupiecPValue(breaches: number, periods: number, probability: number): number {
  const term = (observed: number, expected: number) => (observed > 0 ? observed * Math.log(observed / expected) : 0);
  const ratio = 2 * (term(breaches, periods * probability) + term(periods - breaches, periods * (1 - probability)));
  return periods > 0 ? 2 * normalCdf(-Math.sqrt(Math.max(0, ratio))) : NaN;
}

/** How often the past's value at risk was broken. */
export function selfTestOf(
  { valueAtRisk, outcome }: RiskHistory,
  calendar: Float64Array,
  { horizon, level }: RiskSettings,
): SelfTest {
  const isTested = (day: number) => day >= WARM_UP && day % horizon === 0 && !Number.isNaN(outcome[day]);
  const days = [...positionsWhere(calendar.length, isTested)];
  const count = (some: readonly number[]): Breaches => {
    const breaches = some.filter((day) => outcome[day] < -valueAtRisk[day]).length;
    return { periods: some.length, breaches, rate: breaches / some.length };
  };
  const withClock = isIntraday(calendar);
  const dateOf = (day: number) => formatTime(calendar[day], withClock);
  const total = count(days);
  const pValue = kupiecPValue(total.breaches, total.periods, 1 - level);
  const failure = total.rate > 1 - level ? 'too-many' : 'too-few';
  const success = total.periods * (1 - level) < MIN_EXPECTED ? 'too-little-data' : 'passed';
  const byYear = groupBy(days, (day) => new Date(calendar[day + horizon]).getUTCFullYear());
  return {
    from: days.length > 0 ? dateOf(days[0]) : null,
    ...total,
    pValue,
    result: pValue < ALPHA ? failure : success,
    years: [...byYear].map(([year, some]) => ({ year, ...count(some) })),
    recent: days
      .slice(-RECENT_TESTS)
      .map((day) => ({ date: dateOf(day + horizon), return: outcome[day], valueAtRisk: valueAtRisk[day] })),
  };
}
