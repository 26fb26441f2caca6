import { signedPercent } from '../core/format.ts';
import { counted } from '../core/words.ts';
import type { Thresholds } from '../dataset/labels.ts';
import type { IdeaSummary } from '../study/judge-signals.ts';
import type { Summary } from '../study/summary.ts';

const MAX_NAMED = 6;

/** What the pages show: a run, or a backtest of someone's own idea. */
export type ShownSummary = Summary | (IdeaSummary & Pick<Summary, 'signals'>);

export const isIdea = <Shown extends object>(record: Shown): record is Extract<Shown, { idea: string }> =>
  'idea' in record;
export const isTested = (record: ShownSummary) => isIdea(record) || record.folds.length > 0;

/** Drops the T, and seconds of zero, from any ISO time in the text. */
export const readableTimes = (text: string) => text.replace(/(\d{4}-\d\d-\d\d)T(\d\d:\d\d)(:00)?/g, '$1 $2');

/** Such as "AAPL, MSFT" or "120 stocks". */
export function stocksInWords(stocks: readonly { symbol: string }[]): string {
  return stocks.length <= MAX_NAMED ? stocks.map(({ symbol }) => symbol).join(', ') : counted(stocks.length, 'stock');
}

export function spanInWords(stocks: Summary['stocks']): string {
  const dates = stocks.flatMap(({ first, last }) => [first, last]).sort();
  const bars = stocks.reduce((total, stock) => total + stock.bars, 0);
  return `${counted(bars, 'bar')}, ${dates[0].slice(0, 10)} to ${dates[dates.length - 1].slice(0, 10)}`;
}

export function labelInWords({ label, horizon }: Pick<Summary, 'label' | 'horizon'>): string {
  const ahead = `${counted(horizon, 'bar')} ahead`;
  if (label.kind === 'move')
    return `Forecasts whether the return ${ahead} is below ${signedPercent(label.sellBelow)}, above ${signedPercent(label.buyAbove)} or between`;
  const subjects = { direction: 'whether the price is higher', return: 'the return', price: 'the price' };
  return `Forecasts ${label.kind === 'custom' ? label.name : subjects[label.kind]} ${ahead}`;
}

/** The titles of the lowest class and the highest, by their thresholds where those are known. */
export function classTitles({ sellBelow, buyAbove }: Partial<Thresholds> = {}): [string, string] {
  if (sellBelow === undefined) return ['Fall', 'Rise'];
  return [`Below ${signedPercent(sellBelow)}`, `Above ${signedPercent(buyAbove)}`];
}
