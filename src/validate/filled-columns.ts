import type { LearnerSpec } from '../learn/definition.ts';
import { specsWithin } from '../learn/engine.ts';
import { range } from '../numeric/arrays.ts';
import { Matrix } from '../numeric/matrix.ts';

/** The option by which each of these learners knows columns by their position. */
const POSITIONAL_OPTIONS: Readonly<Record<string, string>> = {
  selected: 'columns',
  'random-subspace': 'groups',
  id3: 'categorical',
  c45: 'categorical',
  'vote-count': 'weights',
  'hidden-markov': 'steps',
};

const countsColumns = (spec: LearnerSpec) => specsWithin(spec).some((part) => part[POSITIONAL_OPTIONS[part.kind]]);

/** The latest rows are the likeliest to have one. */
function hasValue(x: Matrix, column: number): boolean {
  for (let row = x.rowCount - 1; row >= 0; row--) {
    if (!Number.isNaN(x.values[Matrix.rowStart(x, row) + column])) return true;
  }
  return false;
}

/**
 * The complete spec, kept from the columns that have no value in `x`. Such a column may be there only for a stock that
 * lists later, and would still change which columns a tree draws. The model takes whole rows as before.
 */
export function onFilledColumns(spec: LearnerSpec, x: Matrix): LearnerSpec {
  const isNarrowed = spec.kind === 'selected' && spec.columns !== undefined;
  const learner = isNarrowed ? (spec.learner as LearnerSpec) : spec;
  const offered = isNarrowed ? (spec.columns as number[]) : [...range(0, x.columnCount)];
  const columns = offered.filter((column) => column >= x.columnCount || hasValue(x, column));
  if (columns.length === offered.length || columns.length === 0 || countsColumns(learner)) return spec;
  return { ...(isNarrowed && spec), kind: 'selected', columns, learner };
}
