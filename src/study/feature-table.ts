import { messagesOf, type Notice } from '../core/notice.ts';
import { type FeatureEntry, featureEntries } from '../dataset/features/feature-entries.ts';
import { fillFeatures } from '../dataset/features/feature-matrix.ts';
import { featuresAllowedBy, featuresNamed } from '../dataset/features/feature-sets.ts';
import { layRows, type Rows } from '../dataset/rows.ts';
import { checkMarket, type Market } from '../market/market.ts';
import type { Plugins } from './plugins.ts';

/** Every bar's features at full precision, in order of day, then stock. */
export interface FeatureTable extends Rows {
  readonly names: readonly string[];
  /** One value for each name, row after row; NaN during a feature's warm-up. */
  readonly values: Float64Array;
  readonly notices: readonly string[];
  readonly noticeDetails: readonly Notice[];
}

/** `sets` names feature sets, single features or those of `plugins`, or gives formulas. */
export function featureTable(
  market: Market,
  sets: string | readonly FeatureEntry[] = 'default',
  plugins: Plugins = {},
): FeatureTable {
  checkMarket(market);
  const { features, notices } = featuresAllowedBy(
    market,
    featuresNamed(featureEntries(sets), market, plugins.features),
  );
  const rows = layRows(market, 0);
  const columnCount = features.length;
  const values = new Float64Array(rows.day.length * columnCount);
  fillFeatures({ values, columnCount }, rows, features);
  features.forEach(({ warmUp = 0 }, column) => {
    for (const rowOfBar of rows.rowOfBar) {
      for (const row of rowOfBar.subarray(0, warmUp)) if (row >= 0) values[row * columnCount + column] = NaN;
    }
  });
  return {
    ...rows,
    names: features.map(({ name }) => name),
    values,
    notices: messagesOf(notices),
    noticeDetails: notices,
  };
}
