import type { Fitted } from '../definition.ts';
import { definitionOf } from '../engine.ts';
import { nestedSpecs, type Wrapped } from './nested.ts';
import type { VotingEnsemble } from './voting-ensemble.ts';

/** As `LearnerDefinition.importances`, through any wrappers. Undefined unless every model inside has them. */
export function importancesOf(fitted: Fitted): Float64Array | undefined {
  if (nestedSpecs(fitted.spec).length === 0) return definitionOf(fitted.spec).importances?.(fitted);
  const state = fitted.state as Wrapped | VotingEnsemble;
  if ('model' in state) return importancesOf(state.model);
  const fractions = new Float64Array(fitted.columnCount);
  for (const { model, weight, columns } of state.members) {
    const own = importancesOf(model);
    if (!own) return undefined;
    for (const [i, fraction] of own.entries()) fractions[columns ? columns[i] : i] += weight * fraction;
  }
  return fractions;
}
