/*
 * The Alpha158 features of Microsoft's Qlib, under Qlib's names.
 *
 * VWAP0 is left out, since price files carry no VWAP. Where Qlib adds a constant to the volume before it divides by it or
 * takes its logarithm, a volume of zero gives no value here: the constant would give values near 1e18, and would let
 * the features see the level of the volume, which vendors rewrite after each split.
 */
import { once, withLazy } from '../../core/lazy.ts';
import type { Feature } from './feature.ts';
import { formulaFeature } from './formula-features.ts';

const PERIODS = [5, 10, 20, 30, 60];

/** Keeps 0 / 0 at 0 on flat bars. */
const TINY = '1e-12';

const RANGE = `(high - low + ${TINY})`;
const UPPER_SHADOW = '(high - greatest(open, close))';
const LOWER_SHADOW = '(least(open, close) - low)';
const FLOW = 'abs(returns(close)) * volume';

const OF_ONE_BAR = {
  KMID: '(close - open) / open',
  KLEN: '(high - low) / open',
  KMID2: `(close - open) / ${RANGE}`,
  KUP: `${UPPER_SHADOW} / open`,
  KUP2: `${UPPER_SHADOW} / ${RANGE}`,
  KLOW: `${LOWER_SHADOW} / open`,
  KLOW2: `${LOWER_SHADOW} / ${RANGE}`,
  KSFT: '(2 * close - high - low) / open',
  KSFT2: `(2 * close - high - low) / ${RANGE}`,
  OPEN0: 'open / close',
  HIGH0: 'high / close',
  LOW0: 'low / close',
};

/** The rises, the falls and their difference, each as a fraction of all the movement. */
function movement(prefix: string, column: string, n: number) {
  const rises = `sum(greatest(${column} - lag(${column}), 0), ${n})`;
  const falls = `sum(greatest(lag(${column}) - ${column}, 0), ${n})`;
  const total = `(${rises} + ${falls} + ${TINY})`;
  return {
    [`${prefix}SUMP`]: `${rises} / ${total}`,
    [`${prefix}SUMN`]: `${falls} / ${total}`,
    [`${prefix}SUMD`]: `(${rises} - ${falls}) / ${total}`,
  };
}

function ofWindow(n: number): Record<string, string> {
  const [ups, downs] = [`sum(close > lag(close), ${n})`, `sum(close < lag(close), ${n})`];
  return {
    ROC: `lag(close, ${n}) / close`,
    MA: `mean(close, ${n}) / close`,
    STD: `std(close, ${n}) / close`,
    BETA: `slope(close, ${n}) / close`,
    RSQR: `rSquared(close, ${n})`,
    RESI: `residual(close, ${n}) / close`,
    MAX: `max(high, ${n}) / close`,
    MIN: `min(low, ${n}) / close`,
    QTLU: `quantile(close, ${n}, 0.8) / close`,
    QTLD: `quantile(close, ${n}, 0.2) / close`,
    RANK: `rank(close, ${n})`,
    RSV: `(close - min(low, ${n})) / (max(high, ${n}) - min(low, ${n}) + ${TINY})`,
    IMAX: `argmax(high, ${n}) / ${n}`,
    IMIN: `argmin(low, ${n}) / ${n}`,
    IMXD: `(argmax(high, ${n}) - argmin(low, ${n})) / ${n}`,
    CORR: `corr(close, log(volume), ${n})`,
    CORD: `corr(close / lag(close), log(volume / lag(volume) + 1), ${n})`,
    CNTP: `${ups} / ${n}`,
    CNTN: `${downs} / ${n}`,
    CNTD: `(${ups} - ${downs}) / ${n}`,
    ...movement('', 'close', n),
    VMA: `mean(volume, ${n}) / volume`,
    VSTD: `std(volume, ${n}) / volume`,
    WVMA: `std(${FLOW}, ${n}) / (mean(${FLOW}, ${n}) + ${TINY})`,
    ...movement('V', 'volume', n),
  };
}

/** Parsed on first use, since every command loads every set. The prefix keeps `MA20` free for a user's own column. */
function lazyFeature([name, formula]: [string, string]): Feature {
  const parsed = once(() => formulaFeature(formula));
  const compute: Feature['compute'] = (stock, context) => parsed().compute(stock, context);
  return withLazy(
    { name: `qlib_${name}`, title: formula, compute },
    { needs: () => parsed().needs, warmUp: () => parsed().warmUp },
  );
}

export const alpha158: readonly Feature[] = [
  ...Object.entries(OF_ONE_BAR),
  ...PERIODS.flatMap((n) =>
    Object.entries(ofWindow(n)).map(([name, formula]): [string, string] => [name + n, formula]),
  ),
].map(lazyFeature);
