import { counted } from '../core/words.ts';
import type { LatestSignal } from '../forecast/latest-signals.ts';
import type { SignalName } from '../forecast/signals.ts';
import { exists, type RecordColumn, tableOf } from './cells.ts';
import type { Block, Format } from './document.ts';
import { endInWords, rangeInWords } from './range-words.ts';
import { classTitles, readableTimes } from './run-words.ts';
import { directionWarning, type Verdicts } from './verdict-blocks.ts';

const SIGNAL_CELLS = {
  buy: { value: '▲ Buy', tone: 'good' },
  hold: { value: '● Hold', tone: 'muted' },
  sell: { value: '▼ Sell', tone: 'bad' },
} as const;

export const signalCell = (signal: SignalName) => SIGNAL_CELLS[signal];

export const UNUSUAL = 'Outside its training';
export const isUnusual = ({ unusualInputs = [] }: LatestSignal) => unusualInputs.length > 0;

export interface SignalColumn extends RecordColumn<LatestSignal> {
  readonly field: keyof LatestSignal;
}

function numeric(title: string, field: keyof LatestSignal, format: Format, help?: string): SignalColumn {
  return { title, field, format, help, cell: (row) => row[field] as number };
}

const SCORE_COLUMN = numeric(
  'Score',
  'score',
  'threePlaces',
  'The expected direction: higher means a better return for the risk. Signals come from it.',
);

export const hasThreeClasses = (signals: readonly LatestSignal[]) => signals.some(({ pHold }) => pHold > 0);
export const latestDate = (signals: readonly LatestSignal[]) =>
  signals.map(({ date }) => date).sort()[signals.length - 1];

function forecastColumns(signals: readonly LatestSignal[], horizon: number): SignalColumn[] {
  const within = `over the next ${counted(horizon, 'bar')}`;
  if (!exists(signals[0]?.pBuy) && signals[0]?.expectedReturn === undefined) return [];
  if (!exists(signals[0]?.pBuy))
    return [numeric('Expected', 'expectedReturn', 'signedPercent', `The return expected ${within}.`)];
  if (!hasThreeClasses(signals))
    return [numeric('Chance of a rise', 'pBuy', 'wholePercent', `That the price ends higher ${within}.`)];
  const [fall, rise] = classTitles(signals[0]);
  return [
    numeric(fall, 'pSell', 'wholePercent', `The chance of a big fall ${within}.`),
    numeric(rise, 'pBuy', 'wholePercent', `The chance of a big rise ${within}.`),
  ];
}

/** The title has the date of the latest signals. A range that ends on another says so. */
function rangeColumns(signals: readonly LatestSignal[]): SignalColumn[] {
  const latest = latestDate(signals);
  const end = signals.find(({ date }) => date === latest)?.rangeEnd;
  if (!end) return [];
  const cell = ({ rangeLow = NaN, rangeHigh = NaN, rangeEnd = end }: LatestSignal) =>
    rangeInWords(rangeLow, rangeHigh).join(' to ') + (rangeEnd === end ? '' : ` by ${endInWords(rangeEnd, 'short')}`);
  const help = 'The close on that date should lie in this range nine times in ten. On the way it may go further.';
  return [
    { title: `Nine times in ten, by ${endInWords(end, 'short')}`, field: 'rangeLow', format: 'price', help, cell },
  ];
}

/** The columns of every table of signals. A page draws some fields more richly than their `cell`. */
export function signalColumns(signals: readonly LatestSignal[], horizon: number): SignalColumn[] {
  const latest = latestDate(signals);
  const why: SignalColumn = {
    title: 'Why',
    field: 'reasons',
    help: 'The inputs that moved the score most, and which way.',
    cell: ({ reasons, unusualInputs: [unusual] = [] }) =>
      unusual ? { value: `${UNUSUAL}: ${unusual.text}`, tone: 'warning' } : (reasons[0]?.text ?? ''),
  };
  return [
    {
      title: 'Stock',
      field: 'symbol',
      cell: ({ symbol, date }) => (date === latest ? symbol : `${symbol} (as of ${readableTimes(date)})`),
    },
    { title: 'Signal', field: 'signal', cell: ({ signal }) => signalCell(signal) },
    numeric('Close', 'close', 'price'),
    ...rangeColumns(signals),
    ...(signals.some(({ score }) => exists(score)) ? [SCORE_COLUMN] : []),
    ...forecastColumns(signals, horizon),
    ...(signals.some((signal) => signal.reasons.length > 0 || isUnusual(signal)) ? [why] : []),
  ];
}

export interface SignalRecord extends Verdicts {
  /** Best score first. */
  readonly signals: readonly LatestSignal[];
  readonly horizon: number;
}

/** The table, under a warning unless direction is supported. Past `maxRows`, an even number, the middle is left out. */
export function signalBlocks(record: SignalRecord, maxRows = Infinity): Block[] {
  const table = tableOf(signalColumns(record.signals, record.horizon), record.signals);
  const { columns, rows } = table;
  const gap = columns.map((_, column) => (column === 0 ? '…' : ''));
  const shown = rows.length > maxRows ? rows.toSpliced(maxRows / 2, rows.length - maxRows, gap) : rows;
  return [...directionWarning(record), { ...table, rows: shown }];
}
