// How the ranges have held, in a backtest and since.
import { percent } from '../core/format.ts';
import { capitalised } from '../core/words.ts';
import type { Figures, Tracking, TrackRecord } from '../live/track-record.ts';
import type { Summary } from '../study/summary.ts';
import type { RangeComparison } from '../verdict/range-evidence.ts';
import { exists, type RecordColumn, tableOf } from './cells.ts';
import type { Block, Cell, MaybeNumber } from './document.ts';

const PROMISED_COVERAGE = 0.9;
const HELD = 'In the 90% range';

/** The findings, with a sentence on the ranges after that on size. */
export function findingsWithRanges({ findings, evidence: { ranges } }: Summary): Summary['findings'] {
  if (!ranges) return findings;
  const { coverage, qlike, ewma } = ranges;
  const change = Math.round(100 * (qlike / ewma.qlike - 1));
  const error = change === 0 ? 'the same as' : `${Math.abs(change)}% ${change < 0 ? 'less' : 'more'} than`;
  const comparison = exists(qlike) ? `, and its error in volatility was ${error} a moving average's (EWMA)` : '';
  const summary = `${findings.size.summary} Its 90% ranges held ${percent(coverage)} of outcomes${comparison}.`;
  return { ...findings, size: { ...findings.size, summary } };
}

type Group = RangeComparison & { readonly name: string };

const muted = (value: MaybeNumber): Cell => ({ value, tone: 'muted' });

const COLUMNS: readonly RecordColumn<Group>[] = [
  { title: '', cell: ({ name }) => name },
  { title: HELD, format: 'percent', cell: ({ coverage }) => coverage },
  { title: 'EWMA', format: 'percent', cell: ({ ewma }) => muted(ewma.coverage) },
  { title: 'QLIKE', format: 'threePlaces', cell: ({ qlike }) => qlike },
  { title: 'EWMA', format: 'threePlaces', cell: ({ ewma }) => muted(ewma.qlike) },
  { title: 'Forecasts', format: 'whole', cell: ({ rows }) => rows },
];

export function rangeBlocks({ evidence: { ranges } }: Summary): Block[] {
  if (!ranges) return [];
  const years = ranges.byYear.map((one) => ({ ...one, name: String(one.year) }));
  const regimes = ranges.byRegime.map((one) => ({ ...one, name: capitalised(one.regime) }));
  return [
    {
      ...tableOf(COLUMNS, [{ ...ranges, name: 'All' }, ...regimes]),
      title: 'Ranges in calm and stormy times',
      note: "The test days in thirds, by how volatile the stocks had been. Each figure is followed by EWMA's.",
      half: true,
    },
    {
      kind: 'bars',
      title: 'Outcomes outside the range, by year',
      note: 'One in ten should be. More means that the ranges were too narrow, and fewer too wide.',
      half: true,
      format: 'percent',
      labels: years.map(({ name }) => name),
      series: [
        { name: 'Model', values: years.map(({ coverage }) => 1 - coverage) },
        { name: 'EWMA', values: years.map(({ ewma }) => 1 - ewma.coverage), muted: true },
      ],
      reference: { value: 1 - PROMISED_COVERAGE, label: 'One in ten' },
    },
    { ...tableOf(COLUMNS, years), title: 'Ranges by year' },
  ];
}

function coverageReading({ coverageInterval: { low, high } }: TrackRecord): string {
  if (!exists(low)) return 'Misses come in runs, so the live record is too short to judge the ranges by.';
  if (high < PROMISED_COVERAGE) return 'The live ranges have been too narrow, by more than luck explains.';
  if (low > PROMISED_COVERAGE) return 'The live ranges have been too wide, by more than luck explains.';
  return 'The live record fits nine times in ten.';
}

/** Nothing until a logged range has an outcome. */
export function trackedRangeBlocks({ live, late, expected }: Tracking): Block[] {
  if (live.ranges + late.ranges === 0) return [];
  const records: [string, Figures & Partial<TrackRecord>][] = [
    ['Live', live],
    ['Backtest', expected],
    ['Logged late', late],
  ];
  return [
    {
      kind: 'table',
      title: 'Ranges',
      note: `Each is scored from its signal's close, as it was forecast. ${coverageReading(live)}`,
      columns: [{ title: '' }, { title: 'Ranges', format: 'whole' }, { title: HELD, format: 'percent' }],
      rows: records
        .filter(([, { ranges }]) => ranges > 0)
        .map(([name, { ranges, coverage, coverageInterval }]) => [
          name,
          ranges,
          { low: null, high: null, ...coverageInterval, estimate: coverage },
        ]),
    },
  ];
}
