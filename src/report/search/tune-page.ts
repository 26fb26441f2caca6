import { whole } from '../../core/format.ts';
import { capitalised } from '../../core/words.ts';
import type { Tuning } from '../../search/tune-study.ts';
import type { Study } from '../../study/schema.ts';
import { studyJsonSchema } from '../../study/schema.ts';
import type { JsonSchema, Options } from '../api-types.ts';
import { textBlocks } from '../cells.ts';
import type { Block, Cell } from '../document.ts';
import { kindOf, resolved, titleOf } from '../option-schema.ts';
import type { SearchPage } from './final-test.ts';
import { OBJECTIVE_COLUMNS, objectiveName } from './final-test.ts';

export interface OptionWords {
  readonly title: string;
  /** Such as "Scorer, extra trees". */
  readonly partOf: string;
  readonly meaning: string;
  /** A whole learner or label goes by its kind. */
  readonly value: unknown;
}

/** The option at a path such as `scorer.learners.0.minLeaf`, as this study has it and as the set-up form words it. */
export function optionWords(study: Study, path: string): OptionWords {
  const root: JsonSchema = studyJsonSchema();
  const keys = path.split('.');
  let place = { schema: root, value: study as unknown, kind: undefined as unknown };

  function enter(key: string): void {
    const holder = (place.value ?? {}) as Options;
    const { properties, items } = place.schema.oneOf?.find((one) => kindOf(one) === holder.kind) ?? place.schema;
    const schema = resolved(properties?.[key] ?? items ?? {}, root);
    place = { schema, value: holder[key], kind: holder.kind };
    // A path may pass over the `scaled` that a study puts around a learner.
    if (holder.kind !== 'scaled' || properties?.[key]) return;
    place = { schema: resolved(properties?.learner ?? {}, root), value: holder.learner, kind: undefined };
    enter(key);
  }

  keys.forEach(enter);
  const names = keys.filter((key) => key !== 'kind' && !/^\d+$/.test(key));
  const owners = [titleOf(keys[0]), ...(place.kind && keys.at(-1) !== 'kind' ? [place.kind] : [])];
  return {
    title: titleOf(names[names.length - 1]),
    partOf: capitalised(owners.join(', ').replaceAll('-', ' ')),
    meaning: place.schema.description?.replaceAll('`', '') ?? '',
    value: (place.value as Options | undefined)?.kind ?? place.value,
  };
}

const NAMES_IN_A_CELL = 3;

const isLongList = (value: unknown): value is unknown[] => Array.isArray(value) && value.length > NAMES_IN_A_CELL;

function textOf(value: unknown): string {
  if (value === undefined || value === null) return 'not set';
  if (Array.isArray(value)) return value.map(textOf).join(', ');
  return typeof value === 'object' ? JSON.stringify(value) : String(value);
}

function cellOf(value: unknown): Cell {
  if (typeof value === 'number') return value;
  return isLongList(value) ? `${value.length} items` : textOf(value);
}

/** By path. An option's own title is its name, unless another has the same. */
function namesOf({ space, winner }: Tuning): Record<string, string> {
  const options = Object.keys(space).map((path) => ({ path, ...optionWords(winner.study, path) }));
  const nameOf = ({ title, partOf }: OptionWords) =>
    options.filter((other) => other.title === title).length > 1 ? `${title} (${partOf.toLowerCase()})` : title;
  return Object.fromEntries(options.map((option) => [option.path, nameOf(option)]));
}

function winnerTable({ settings, winner }: Tuning, untuned: Study): Block {
  const rows = Object.entries(settings).map(([path, value]) => {
    const { title, partOf, meaning } = optionWords(winner.study, path);
    return [title, cellOf(value), cellOf(optionWords(untuned, path).value), partOf, meaning];
  });
  const columns = ['Option', 'Winner', 'Untuned', 'Part of', 'Meaning'].map((title) => ({ title }));
  const lists = Object.values(settings).filter(isLongList).map(textOf);
  return { kind: 'table', title: 'What the winner changed', columns, rows, note: lists.join('; ') || undefined };
}

function trialsTable({ leaders, space, objective }: Tuning, names: Record<string, string>): Block {
  const paths = Object.keys(space);
  const isNumeric = (path: string) => leaders.every(({ settings }) => typeof settings[path] === 'number');
  return {
    kind: 'table',
    title: 'The candidates, best first',
    columns: [
      { title: 'Trial', format: 'whole' },
      OBJECTIVE_COLUMNS[objective],
      ...paths.map((path) => ({
        title: names[path],
        help: `In a config or a search space, this is ${path}.`,
        format: isNumeric(path) ? ('significant' as const) : undefined,
      })),
    ],
    rows: leaders.map(({ trial, score, isDropped, settings }) => {
      const unscored = Number.isNaN(score) ? 'no score' : 'dropped';
      const result = isDropped || Number.isNaN(score) ? { value: unscored, tone: 'muted' as const } : score;
      return [trial, result, ...paths.map((path) => cellOf(settings[path]))];
    }),
  };
}

/** The score against the trial's number, and against each number that was searched. */
function plotsOf({ leaders, space, objective, untunedScore }: Tuning, names: Record<string, string>): Block[] {
  const finished = leaders.filter(({ isDropped, score }) => !isDropped && Number.isFinite(score));
  const { title: name, format } = OBJECTIVE_COLUMNS[objective];
  const plot = (title: string, x: number[], log?: boolean): Block => ({
    kind: 'scatter',
    title,
    half: true,
    series: [{ name, x, y: finished.map(({ score }) => score) }],
    x: { format: x.every(Number.isInteger) ? 'whole' : 'significant', log },
    y: { title: name, format },
    reference: { value: untunedScore, label: 'Untuned' },
  });
  const byPath = Object.entries(space).flatMap(([path, dimension]) => {
    const x = finished.map(({ settings }) => settings[path]);
    return x.every((value) => typeof value === 'number')
      ? plot(names[path], x, 'log' in dimension && dimension.log)
      : [];
  });
  const numbers = finished.map(({ trial }) => trial);
  return [plot('In the order tried', numbers), ...byPath];
}

export function tunePage(tuning: Tuning, untuned: Study): SearchPage {
  const { objective, tried, dropped, settings, failures, winner } = tuning;
  const names = namesOf(tuning);
  const isChanged = Object.keys(settings).length > 0;
  const chosen = isChanged ? [winnerTable(tuning, untuned)] : [];
  const failed = textBlocks(failures, { title: 'Some could not be run', tone: 'warning' });
  return {
    title: 'Tuning',
    outcome: isChanged
      ? `The best of ${whole(tried)} candidates beat the untuned study in the search.`
      : `None of ${whole(tried)} candidates beat the untuned study, so it stands.`,
    objective,
    scores: winner.trial.scores,
    sections: [
      {
        title: 'Trials',
        text: `By ${objectiveName(objective)} before the final test.${dropped > 0 ? ` Dropped after the first fold: ${whole(dropped)}.` : ''}`,
        blocks: [...chosen, trialsTable(tuning, names), ...failed, ...plotsOf(tuning, names)],
      },
    ],
  };
}
