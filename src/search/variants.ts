import { InputError } from '../core/input-error.ts';
import { positionsWhere } from '../core/numeric/arrays.ts';
import { featuresNamed } from '../dataset/features/feature-sets.ts';
import type { LearnerSpec } from '../learn/definition.ts';
import type { Plugins } from '../study/plugins.ts';
import { labelAndSplit, type PreparedStudy } from '../study/prepare.ts';
import { fewerFolds } from './search-period.ts';

type SettledStudy = PreparedStudy['study'];

/** Each fit is told which columns to use, so the one matrix serves every trial. */
export function onColumns(prepared: PreparedStudy, columns: readonly number[]): PreparedStudy {
  const { study, dataset } = prepared;
  if (columns.length === dataset.features.length && columns.every((column, i) => column === i)) return prepared;
  const narrowed = (learner: LearnerSpec) => ({ kind: 'selected', columns, learner });
  const scorer = study.scorer && narrowed(study.scorer);
  return { ...prepared, study: { ...study, learner: narrowed(study.learner), scorer } };
}

function columnsNamed({ dataset }: PreparedStudy, names: readonly string[], plugins: Plugins): number[] {
  const wanted = new Set(featuresNamed(names, dataset.market, plugins.features).map(({ name }) => name));
  const columns = [...positionsWhere(dataset.features.length, (column) => wanted.has(dataset.features[column].name))];
  if (columns.length > 0) return columns;
  throw new InputError(`None of these features could be worked out: ${names.join(', ')}. Choose others.`);
}

function relabelled(base: PreparedStudy, study: SettledStudy, plugins: Plugins): PreparedStudy {
  const { label, dataset, folds } = labelAndSplit(base.dataset, study, 0, plugins);
  return { ...base, study: { ...study, label }, dataset, folds: fewerFolds({ study, folds }, base.folds.length) };
}

/** A changed study on the features that `base` has already worked out. */
export function variantOf(base: PreparedStudy, study: SettledStudy, plugins: Plugins = {}): PreparedStudy {
  const hasSameLabel = JSON.stringify(study.label) === JSON.stringify(base.study.label);
  const labelled = hasSameLabel ? { ...base, study } : relabelled(base, study, plugins);
  return onColumns(labelled, columnsNamed(base, study.features, plugins));
}
