import { whole } from '../core/format.ts';
import { capitalised, counted } from '../core/words.ts';
import type { Figures, Tracking, TrackRecord } from '../live/track-record.ts';
import { gainOrLoss } from './cells.ts';
import type { Block, Cell, Column } from './document.ts';

function rowsOf({ bySignal, spread, rankIc, interval }: Figures & Partial<TrackRecord>): [string, Cell][] {
  return [
    ...bySignal.flatMap(({ signal, rows, meanReturn, upShare }): [string, Cell][] => [
      [`${capitalised(signal)} signals`, { value: rows, format: 'whole' }],
      [`Mean return after a ${signal}`, gainOrLoss(meanReturn)],
      [`Rose after a ${signal}`, { value: upShare, format: 'percent' }],
    ]),
    ['Buys less sells', { low: null, high: null, ...interval, estimate: spread }],
    ['Rank IC', { value: rankIc, format: 'threePlaces' }],
  ];
}

function recordsTable({ asOf, horizon, live, late, expected }: Tracking): Block {
  const records: [Column, Figures][] = [
    [{ title: 'Live', help: 'Signals that were logged in time to act on. The interval is 95%.' }, live],
    [{ title: 'Backtest' }, expected],
  ];
  if (late.signals > 0) records.push([{ title: 'Logged late', help: 'Signals logged after the time to act.' }, late]);
  const columns = records.map(([, figures]) => rowsOf(figures));
  return {
    kind: 'table',
    title: 'Live against the backtest',
    note: `Returns over the ${counted(horizon, 'bar')} after each signal, from the first price that a trader could have got, before costs, on prices to ${asOf}.`,
    columns: [{ title: '' }, ...records.map(([column]) => ({ ...column, format: 'signedPercent' as const }))],
    rows: columns[0].map(([title], row) => [title, ...columns.map((cells) => cells[row][1])]),
  };
}

const spanOf = ({ signals, bars, from, to }: TrackRecord) =>
  `${counted(signals, 'signal')} on ${bars === 1 ? from : `${whole(bars)} bars, from ${from} to ${to}`}.`;

/** The conclusion, then the figures behind it. */
export function trackBlocks(tracking: Tracking): Block[] {
  const { live, late, pending, reading } = tracking;
  const counts = [
    ...(live.signals > 0 ? [`Live: ${spanOf(live)}`] : []),
    ...(late.signals > 0 ? [`Logged too late to act on, and so no evidence of live skill: ${spanOf(late)}`] : []),
    `${counted(pending, 'signal')} still without an outcome.`,
  ];
  return [{ kind: 'text', title: reading, text: counts }, recordsTable(tracking)];
}

export function outcomesTable({ outcomes }: Tracking): Block {
  return {
    kind: 'table',
    title: 'The latest live signals with an outcome',
    columns: [
      { title: 'Stock' },
      { title: 'Date' },
      { title: 'Signal' },
      { title: 'Score', format: 'threePlaces' },
      { title: 'Return', format: 'signedPercent' },
    ],
    rows: outcomes
      .toReversed()
      .map((one) => [one.symbol, one.date, capitalised(one.signal), one.score, gainOrLoss(one.return)]),
  };
}
