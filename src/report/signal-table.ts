import { counted } from '../core/words.ts';
import type { LatestSignal } from '../forecast/latest-signals.ts';
import type { SignalName } from '../forecast/signals.ts';
import { exists, type RecordColumn, tableOf } from './cells.ts';
import type { Block, Format } from './document.ts';
import { classTitles, readableTimes } from './run-words.ts';
import { directionWarning, type Verdicts } from './verdict-blocks.ts';

const SIGNAL_CELLS = {
  buy: { value: '▲ Buy', tone: 'good' },
  hold: { value: '● Hold', tone: 'muted' },
  sell: { value: '▼ Sell', tone: 'bad' },
} as const;

export const signalCell = (signal: SignalName) => SIGNAL_CELLS[signal];

export interface SignalColumn extends RecordColumn<LatestSignal> {
  readonly field: keyof LatestSignal;
}

function numeric(title: string, field: keyof LatestSignal, format: Format, help?: string): SignalColumn {
  return { title, field, format, help, cell: (row) => row[field] as number };
}

export const hasThreeClasses = (signals: readonly LatestSignal[]) => signals.some(({ pHold }) => pHold > 0);
export const latestDate = (signals: readonly LatestSignal[]) =>
  signals.map(({ date }) => date).sort()[signals.length - 1];

function forecastColumns(signals: readonly LatestSignal[], horizon: number): SignalColumn[] {
  const within = `over the next ${counted(horizon, 'bar')}`;
  if (!exists(signals[0]?.pBuy))
    return [numeric('Expected', 'expectedReturn', 'signedPercent', `The return expected ${within}.`)];
  if (!hasThreeClasses(signals))
    return [numeric('Chance of a rise', 'pBuy', 'wholePercent', `That the price ends higher ${within}.`)];
  const [fall, rise] = classTitles(signals[0]);
  return [
    numeric(fall, 'pSell', 'wholePercent', `The chance of a big fall ${within}.`),
    numeric('Neither', 'pHold', 'wholePercent', `The chance of a move between the two thresholds ${within}.`),
    numeric(rise, 'pBuy', 'wholePercent', `The chance of a big rise ${within}.`),
  ];
}

/** The columns of every table of signals. A page draws some fields more richly than their `cell`. */
export function signalColumns(signals: readonly LatestSignal[], horizon: number): SignalColumn[] {
  const latest = latestDate(signals);
  const why: SignalColumn = {
    title: 'Why',
    field: 'reasons',
    help: 'The inputs that moved the score most, and which way.',
    cell: ({ reasons }) => reasons[0]?.text ?? '',
  };
  return [
    {
      title: 'Stock',
      field: 'symbol',
      cell: ({ symbol, date }) => (date === latest ? symbol : `${symbol} (as of ${readableTimes(date)})`),
    },
    { title: 'Signal', field: 'signal', cell: ({ signal }) => signalCell(signal) },
    numeric(
      'Score',
      'score',
      'threePlaces',
      'The expected direction: higher means a better return for the risk. Signals come from it.',
    ),
    ...forecastColumns(signals, horizon),
    numeric('Close', 'close', 'price'),
    ...(signals.some(({ reasons }) => reasons.length > 0) ? [why] : []),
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
