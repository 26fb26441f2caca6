import { signedPercent } from '../../core/format.ts';
import { argMax, pick } from '../../core/numeric/arrays.ts';
import { mean, quantiles } from '../../core/numeric/statistics.ts';
import { holdOutRows } from '../../learn/training-set.ts';
import { type ClassScores, classScores } from '../../metrics/class-scores.ts';
import type { Block } from '../../report/document.ts';
import type { Outcomes } from '../../verdict/outcomes.ts';
import { columnsOf } from '../blocks.ts';
import type { RecipeContext } from '../recipe.ts';
import { fitVariant, splitOf, type Variant } from '../variant.ts';
import { VALIDATION_SHARE } from './inputs.ts';

const ZONES = ['Negative', 'Neutral', 'Positive'];
/** The widths tried leave these shares of the days neutral. */
const NEUTRAL_SHARES = Array.from({ length: 12 }, (_, i) => (i + 1) / 20);

interface NeutralZone {
  readonly width: number;
  readonly scores: ClassScores;
}

/** Forecasts and outcomes alike are neutral within `width` of zero. */
export function zoneScores({ target, outputs }: Pick<Outcomes, 'target' | 'outputs'>, width: number): ClassScores {
  const zoneOf = (move: number) => 1 + Number(move > width) - Number(move < -width);
  return classScores(target.map(zoneOf), outputs.map(zoneOf), ZONES.length);
}

/** Takes the width with the best mean F1 on the last training days, and scores it on the test days. */
export async function neutralZone(regression: Variant, context: RecipeContext): Promise<NeutralZone> {
  const training = regression.folds[0].train();
  const [kept, held] = holdOutRows(splitOf(regression).train, VALIDATION_SHARE, context.seed);
  const folds = [{ key: 0, train: () => pick(training, kept), test: () => pick(training, held) }];
  const { outcomes } = await fitVariant({ ...regression, folds }, { ...context, stage: 'The neutral zone' });
  const widths = quantiles(outcomes.target.map(Math.abs), NEUTRAL_SHARES);
  const width = widths[argMax(widths.map((tried) => mean(zoneScores(outcomes, tried).f1.map((f1) => f1 || 0))))];
  return { width, scores: zoneScores(regression.outcomes, width) };
}

export function zoneBlock({ width, scores: { precision, recall, f1 } }: NeutralZone, way: string): Block {
  return {
    kind: 'table',
    title: `Neutral within ${signedPercent(width).replace('+', '±')}. ${way}`,
    half: true,
    columns: [{ title: 'Class' }, ...columnsOf('percent', 'Precision', 'Recall', 'F1')],
    rows: ZONES.map((zone, k) => [zone, precision[k], recall[k], f1[k]]),
  };
}
