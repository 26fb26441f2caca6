// Vendors rescale all of a stock's past after each split and dividend. A level over the stock's first holds no trace of that.
import type { Stock } from '../../market/market.ts';
import type { Feature } from './feature.ts';

const SUFFIX = '_rebased';

const firstClose = ({ close }: Stock) => close[0];
const firstVolume = ({ volume }: Stock) => volume.find((shares) => shares > 0) ?? 1;

/** The paper's features that are in money or in shares. */
const BASES: Readonly<Record<string, (stock: Stock) => number>> = {
  macd: firstClose,
  slope_vwma: firstClose,
  fwma: firstClose,
  boll_l: firstClose,
  boll_m: firstClose,
  boll_u: firstClose,
  slope_a50: firstClose,
  slope_a23: firstClose,
  ad: firstVolume,
  slope_ad: firstVolume,
};

export function rebased(feature: Feature): Feature {
  const baseOf = BASES[feature.name];
  if (!baseOf) return feature;
  return {
    ...feature,
    name: feature.name + SUFFIX,
    compute(stock, context) {
      const base = baseOf(stock);
      return new Float64Array(feature.compute(stock, context)).map((value) => value / base);
    },
  };
}

/** What the paper calls a feature, rebased or not. */
export const paperNameOf = (name: string) => name.replace(SUFFIX, '');
