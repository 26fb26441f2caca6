import { range } from '../core/numeric/arrays.ts';
import { Matrix } from '../core/numeric/matrix.ts';
import type { LearnerSpec } from '../learn/definition.ts';
import { lastNamedColumn } from '../learn/engine.ts';

/** The latest rows are the likeliest to have one. */
function hasValue(x: Matrix, column: number): boolean {
  for (let row = x.rowCount - 1; row >= 0; row--) {
    if (!Number.isNaN(x.values[Matrix.rowStart(x, row) + column])) return true;
  }
  return false;
}

/**
 * The complete spec, kept from the columns that have no value in `x`. Such a column may be there only for a stock that
 * lists later, and would still change which columns a tree draws. Columns up to the last that the learner names by
 * position all stay, so that the positions hold. The model takes whole rows as before.
 */
export function onFilledColumns(spec: LearnerSpec, x: Matrix): LearnerSpec {
  const isNarrowed = spec.kind === 'selected' && spec.columns !== undefined;
  const learner = isNarrowed ? (spec.learner as LearnerSpec) : spec;
  const offered = isNarrowed ? (spec.columns as number[]) : [...range(0, x.columnCount)];
  const lastNamed = lastNamedColumn(learner);
  const columns = offered.filter((column, i) => i <= lastNamed || column >= x.columnCount || hasValue(x, column));
  if (columns.length === offered.length || columns.length === 0) return spec;
  return { ...(isNarrowed && spec), kind: 'selected', columns, learner };
}
