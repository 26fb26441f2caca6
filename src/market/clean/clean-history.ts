import { dataWarning } from '../../core/notice.ts';
import type { Bars, DataWarning, PriceBasis, PriceHistory, Stock } from '../market.ts';
import { adjustedCloses } from './adjusted-closes.ts';
import { withDividends } from './dividends.ts';
import { Findings, type Marks } from './findings.ts';
import { possibleBars } from './impossible-bars.ts';
import { type CleaningOptions, findRescalings } from './jumps.ts';
import { splitByCompany } from './reused-tickers.ts';
import { markStaleBars } from './stale-bars.ts';
import { usableRows } from './usable-rows.ts';
import { CopyOnWrite, isPositive } from './values.ts';

type CleanStock = Omit<Stock, 'day' | 'member' | 'extras' | 'closesAt'>;

/** Zeros before the first trade mean that the source has no volume, as for an index; later ones mean no trades. */
function knownVolumes({ volume, close }: PriceHistory): Float64Array {
  if (!volume) return new Float64Array(close.length).fill(NaN);
  const known = new CopyOnWrite(volume);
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
  if (first < 0) findings.note(time[0], 'no-volume');
  if (first > 0) findings.note(time[first], 'late-volume');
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

/** Which of the file's columns the cleaned closes still are, on the bars where an order can fill. */
function basisOf(rows: PriceHistory, close: Float64Array, tradable: Uint8Array, adjust: boolean): PriceBasis {
  const written = (adjust && rows.adjClose) || rows.close;
  for (let bar = 0; written !== close && bar < close.length; bar++) {
    if (tradable[bar] && written[bar] !== 0 && Math.abs(close[bar] / written[bar] - 1) > 1e-9) return 'rescaled';
  }
  return written === rows.close ? 'quoted' : 'adjusted';
}

function cleanRows(rows: PriceHistory, options: CleaningOptions, findings: Findings): CleanStock {
  const { adjust } = options;
  const { symbol, time } = rows;
  const marks: Marks = {
    tradable: new Uint8Array(time.length).fill(1),
    suspect: new Uint8Array(time.length),
    lacksOpen: new Uint8Array(time.length),
    findings,
  };
  const quoted: Bars = { ...possibleBars(rows, marks), volume: knownVolumes(rows) };
  const vendorCloses = adjustedCloses(rows, quoted, marks);
  const adjusted = adjust ? withDividends(rows, quoted, vendorCloses, findings) : vendorCloses;
  const rescalings = findRescalings(rows, quoted, adjusted, marks, options);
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
    basis: basisOf(rows, close, marks.tradable, adjust),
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
 * It gives a stock for each company that has had the ticker, oldest first.
 */
export function cleanHistory(
  history: PriceHistory,
  options: CleaningOptions,
): { stocks: CleanStock[]; warnings: DataWarning[] } {
  const { symbol } = history;
  const findings = new Findings();
  const rows = usableRows(history, findings);
  if (rows.time.length === 0) {
    const leftOut = dataWarning('no-usable-prices', 'high', 'No usable prices; left out', symbol);
    return { stocks: [], warnings: [...findings.warnings(symbol), leftOut] };
  }
  const stocks = splitByCompany(rows).map((company, i, companies) => {
    const stock = cleanRows(company, options, findings);
    if (i === companies.length - 1) return stock;
    findings.note(companies[i + 1].time[0], 'ticker-reused', company.symbol);
    return { ...stock, formerTicker: symbol };
  });
  return { stocks, warnings: findings.warnings(symbol) };
}
