import { Matrix } from '../core/numeric/matrix.ts';
import type { Feature } from '../dataset/features/feature.ts';
import type { Engine } from '../learn/definition.ts';
import type { SavedModel } from './saved-model.ts';

const REASONS_GIVEN = 3;
/** Exact SHAP visits every node for every row: past this many bytes of model, it takes seconds for each stock. */
const LARGEST_EXPLAINED_MODEL = 8e6;

/** One of the features that drove a score. */
export interface Reason {
  readonly feature: string;
  /** Such as "5-bar return for its risk: low". */
  readonly text: string;
  readonly value: number;
  /** Its exact share (SHAP value) of the score or, without a scorer, of the forecast's lean towards a rise. */
  readonly effect: number;
}

function bytesOf(data: unknown): number {
  if (ArrayBuffer.isView(data)) return data.byteLength;
  return data && typeof data === 'object' ? Object.values(data).reduce((total, part) => total + bytesOf(part), 0) : 0;
}

function levelOf(value: number, median: number): string {
  if (Number.isNaN(value)) return 'unknown';
  return value > median ? 'high' : 'low';
}

/** For each row, the features that pushed hardest the way its score points. Empty where the model cannot say. */
export function reasonsFor(
  { forecaster, medians }: SavedModel,
  features: readonly Feature[],
  x: Matrix,
  score: Float64Array,
  engine: Engine,
): Reason[][] {
  const model = forecaster.scorer ?? forecaster.model;
  const isExplained = !forecaster.byStock && bytesOf(model) <= LARGEST_EXPLAINED_MODEL;
  const explanation = isExplained ? engine.explain(model, x) : undefined;
  if (!explanation) return Array.from(score, () => []);

  const { contributions, base } = explanation;
  const effectAt = (cell: number) =>
    contributions[(cell + 1) * base.length - 1] - (base.length > 1 ? contributions[cell * base.length] : 0);
  return Array.from(score, (rowScore, row) =>
    features
      .map(({ name, title = name }, column) => {
        const value = x.values[Matrix.rowStart(x, row) + column];
        return {
          feature: name,
          text: `${title}: ${levelOf(value, medians[column])}`,
          value,
          effect: effectAt(row * features.length + column),
        };
      })
      .filter(({ effect }) => effect * rowScore > 0)
      .sort((a, b) => Math.abs(b.effect) - Math.abs(a.effect))
      .slice(0, REASONS_GIVEN),
  );
}
