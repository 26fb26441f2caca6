import { twoPlaces } from '../../core/format.ts';
import { groupBy } from '../../core/numeric/arrays.ts';
import { mean, standardDeviation } from '../../core/numeric/statistics.ts';
import { counted } from '../../core/words.ts';
import { valuesInWords } from '../../search/sweep/grid.ts';
import type { Candidate, SweepSummary } from '../../search/sweep/sweep-rule.ts';
import { exists } from '../cells.ts';
import type { Block, Section } from '../document.ts';
import { thinned } from '../heat-map.ts';
import { type Luck, luckSection } from './luck.ts';

const MAX_MAP_SIZE = { rows: 60, columns: 60 };
const LEADERS_SHOWN = 10;

/** What a sweep adds to a backtest's result. */
export interface SweepRecord {
  /** `trials` counts every candidate, and all that was tried on these prices before. */
  readonly sweep: SweepSummary & { readonly trials: number };
  readonly candidates: readonly Candidate[];
  readonly overfitting: Luck;
}

const scored = (candidates: readonly Candidate[]) => candidates.filter(({ sharpe }) => exists(sharpe));

/** The two names whose values move the mean Sharpe ratio most, in the order given. */
function drawnNames({ sweep: { grid }, candidates }: SweepRecord): string[] {
  const varied = Object.keys(grid).filter((name) => grid[name].length > 1);
  const effectOf = (name: string) => {
    const groups = [...groupBy(scored(candidates), ({ values }) => values[name]).values()];
    return standardDeviation(groups.map((group) => mean(group.map(({ sharpe }) => sharpe)))) || 0;
  };
  const strongest = varied.map((name) => ({ name, effect: effectOf(name) })).sort((a, b) => b.effect - a.effect);
  return varied.filter((name) => strongest.slice(0, 2).some((one) => one.name === name));
}

/** A heat map for two names, a line for one. Any other name is held at the winner's value. */
function chartBlocks(record: SweepRecord): Block[] {
  const { grid, winner, holdingSharpe } = record.sweep;
  const names = drawnNames(record);
  if (names.length === 0) return [];
  const held = Object.entries(winner.values).filter(([name]) => !names.includes(name));
  const drawn = record.candidates.filter(({ values }) => held.every(([name, value]) => values[name] === value));
  const sharpes = new Map(drawn.map(({ values, sharpe }) => [names.map((name) => values[name]).join(), sharpe]));
  const sharpeAt = (...values: number[]) => sharpes.get(values.join()) ?? NaN;
  const [rows, columns] = names.map((title) => ({ title, values: grid[title].toSorted((a, b) => a - b) }));
  const others = held.length > 0 ? ` Drawn at the winner's ${valuesInWords(Object.fromEntries(held))}.` : '';
  const common = {
    title: 'Sharpe ratio in the search',
    note: `A broad rise is more likely to last than a lone peak.${others}`,
    reference: { value: holdingSharpe, label: 'Holding' },
  };
  if (!columns) {
    const series = [{ name: 'Sharpe ratio', x: rows.values, y: rows.values.map((value) => sharpeAt(value)) }];
    return [{ kind: 'lines', ...common, series, x: { title: rows.title }, y: { format: 'twoPlaces' } }];
  }
  const cells = rows.values.map((row) => columns.values.map((column) => sharpeAt(row, column)));
  const [row, column] = [rows, columns].map(({ title, values }) => values.indexOf(winner.values[title]));
  const marked = { row, column, label: 'The winner' };
  return [thinned({ kind: 'heat-map', ...common, rows, columns, cells, format: 'twoPlaces', marked }, MAX_MAP_SIZE)];
}

function leadersBlock({ sweep, candidates }: SweepRecord): Block {
  const names = Object.keys(sweep.grid);
  const ranked = scored(candidates).sort((a, b) => b.sharpe - a.sharpe);
  const ahead = ranked.filter(({ sharpe }) => sharpe > sweep.holdingSharpe).length;
  const idle = candidates.length - ranked.length;
  return {
    kind: 'table',
    title: 'The best in the search',
    note:
      `${counted(ahead, 'combination')} beat holding's ${twoPlaces(sweep.holdingSharpe)}${idle > 0 ? `, and ${idle} never traded` : ''}. ` +
      'These figures are flattered by having been chosen.',
    columns: [...names.map((title) => ({ title })), { title: 'Sharpe ratio', format: 'twoPlaces' }],
    rows: ranked.slice(0, LEADERS_SHOWN).map(({ values, sharpe }) => [...names.map((name) => values[name]), sharpe]),
  };
}

/** What won, and where the verdict comes from. */
function sweepInWords({ sweep: { winner, from, to, finalFrom }, candidates }: SweepRecord): string {
  return (
    `Of ${counted(candidates.length, 'combination')} tried on ${from} to ${to}, the best was ${valuesInWords(winner.values)}, ` +
    `with a Sharpe ratio of ${twoPlaces(winner.sharpe)}. The verdict, figures and trades are its final test, from ${finalFrom}, which the sweep never saw.`
  );
}

/** None for a backtest that was no sweep. */
export function sweepSections({ sweep, candidates, overfitting }: Partial<SweepRecord>): Section[] {
  if (!sweep || !candidates || !overfitting) return [];
  const record = { sweep, candidates, overfitting };
  const blocks = [...chartBlocks(record), leadersBlock(record)];
  return [
    { title: 'The sweep', text: sweepInWords(record), blocks },
    luckSection({ trials: sweep.trials, overfitting }),
  ];
}
