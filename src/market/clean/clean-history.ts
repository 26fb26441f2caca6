import type { Bars, DataWarning, PriceHistory, Stock } from '../market.ts';
import { adjustedCloses } from './adjusted-closes.ts';
import { Draft } from './draft.ts';
import { Findings, type Marks } from './findings.ts';
import { possibleBars } from './impossible-bars.ts';
import { findRescalings } from './jumps.ts';
import { markStaleBars } from './stale-bars.ts';
import { isPositive, usableRows } from './usable-rows.ts';

type CleanStock = Omit<Stock, 'day' | 'member' | 'extras' | 'closesAt'>;

/** Zeros before the first trade mean that the source has no volume, as for an index; later ones mean no trades. */
function knownVolumes({ volume, close }: PriceHistory): Float64Array {
  if (!volume) return new Float64Array(close.length).fill(NaN);
  const known = new Draft(volume);
  let hasTraded = false;
  for (let bar = 0; bar < volume.length; bar++) {
    if (isPositive(volume[bar])) hasTraded = true;
    else if (!(hasTraded && volume[bar] === 0)) known.set(bar, NaN);
  }
  return known.values;
}

function volumeStart({ time, volume }: PriceHistory, findings: Findings): number | undefined {
  if (!volume) return undefined;
  const first = volume.findIndex(isPositive);
  if (first < 0) findings.note(time[0], 'There is no volume, as for an index; features that need it are left out');
  if (first > 0) findings.note(time[first], 'Volume begins here; features that need it are empty on earlier bars');
  return time[first];
}

/** Each price moved in step with its bar's close. */
function alongWith(prices: Float64Array, quotedClose: Float64Array, close: Float64Array): Float64Array {
  if (close === quotedClose) return prices;
  if (prices === quotedClose) return close;
  const moved = new Float64Array(prices.length);
  for (let bar = 0; bar < moved.length; bar++) {
    moved[bar] = prices[bar] === quotedClose[bar] ? close[bar] : prices[bar] * (close[bar] / quotedClose[bar]);
  }
  return moved;
}

function cleanRows(rows: PriceHistory, adjust: boolean, findings: Findings): CleanStock {
  const { symbol, time } = rows;
  const marks: Marks = {
    tradable: new Uint8Array(time.length).fill(1),
    suspect: new Uint8Array(time.length),
    lacksOpen: new Uint8Array(time.length),
    findings,
  };
  const quoted: Bars = { ...possibleBars(rows, marks), volume: knownVolumes(rows) };
  const adjusted = adjustedCloses(rows, quoted, marks);
  const rescalings = findRescalings(rows, quoted, adjusted, marks);
  markStaleBars(time, { ...quoted, volume: rows.volume ?? quoted.volume }, marks);
  const close = rescalings.apply(adjust ? adjusted : quoted.close, 'price');
  const volume = rescalings.apply(quoted.volume, 'volume');
  const begins = {
    open: time[marks.lacksOpen.indexOf(0)],
    range: rows.high && time.find((_, bar) => Boolean(rows.high?.[bar] && rows.low?.[bar])),
    volume: volumeStart(rows, findings),
  };
  return {
    symbol,
    time,
    open: alongWith(quoted.open, quoted.close, close),
    high: alongWith(quoted.high, quoted.close, close),
    low: alongWith(quoted.low, quoted.close, close),
    close,
    quotedClose: rescalings.apply(quoted.close, 'quote'),
    volume,
    ...(volume !== quoted.volume && { quotedVolume: quoted.volume }),
    has: { open: Boolean(rows.open), range: Boolean(rows.high && rows.low), volume: begins.volume !== undefined },
    begins,
    tradable: marks.tradable,
    suspect: marks.suspect,
    ...(marks.lacksOpen.includes(1) && { lacksOpen: marks.lacksOpen }),
  };
}

/**
 * One symbol's usable, adjusted bars, and what was decided on the way. Every step reads the rows in order, so a later
 * row changes nothing about an earlier one, except that it may mark the bar just before it as suspect.
 */
export function cleanHistory(history: PriceHistory, adjust: boolean): { stock?: CleanStock; warnings: DataWarning[] } {
  const { symbol } = history;
  const findings = new Findings();
  const rows = usableRows(history, findings);
  if (rows.time.length === 0) {
    return { warnings: [...findings.warnings(symbol), { symbol, date: null, message: 'No usable prices; left out' }] };
  }
  const stock = cleanRows(rows, adjust, findings);
  return { stock, warnings: findings.warnings(symbol) };
}
