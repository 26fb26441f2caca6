import { pick, positionsWhere, range } from '../../core/numeric/arrays.ts';
import { addScaled } from '../../core/numeric/grid.ts';
import { mean, sum } from '../../core/numeric/statistics.ts';
import { type DualPoint, solveDual } from './dual.ts';
import type { KernelCache } from './kernel-cache.ts';
import type { SvmOptions } from './svm.ts';

/** `gamma` is 0 for the linear kernel. */
export type MachineOptions = Omit<SvmOptions, 'gamma'> & { readonly gamma: number };

/** A row's margin is the bias plus its output: its kernel with each training row times that row's coefficient. */
export interface Machine {
  readonly coefficients: Float64Array;
  readonly bias: number;
}

/** With the output at each row, even at those that had no weight. */
type Trained = Machine & DualPoint;

/** A classifier's targets are 1 and -1. */
interface Examples {
  readonly kernel: KernelCache;
  readonly y: Float64Array;
  readonly weights: Float64Array;
}

/** ε-SVR: one coefficient for the floor of each row's tube, and one for its ceiling. */
export function fitRegressor({ kernel, y, weights }: Examples, { cost, epsilon, tolerance }: MachineOptions): Machine {
  const forEachSide = (of: (row: number, sign: number) => number) =>
    Float64Array.from({ length: 2 * y.length }, (_, i) => of(i % y.length, i < y.length ? 1 : -1));
  const targets = forEachSide((row, sign) => y[row] - sign * epsilon);
  const limits = forEachSide((row, sign) => sign * weights[row] * cost);
  const { coefficients, biases } = solveDual(kernel, { targets, limits, groups: [range(0, limits.length)] }, tolerance);
  return { coefficients: addScaled(coefficients.slice(0, y.length), coefficients.subarray(y.length)), bias: biases[0] };
}

/** Each side's first rows take their full weight, until its coefficients add up to half of nu times all the weight. */
function startForNu({ kernel, y, weights }: Examples, sides: Int32Array[], nu: number): DualPoint {
  const totals = sides.map((rows) => sum(pick(weights, rows)));
  const coefficients = new Float64Array(y.length);
  for (const rows of sides) {
    let left = Math.min((nu * sum(totals)) / 2, ...totals);
    for (const row of rows) {
      coefficients[row] = y[row] * Math.min(left, weights[row]);
      left -= Math.abs(coefficients[row]);
    }
  }
  const used = positionsWhere(y.length, (row) => coefficients[row] !== 0);
  return { coefficients, outputs: kernel.combine(used, pick(coefficients, used)) };
}

/** Nu-SVC, in which each side keeps its own sum. Its margins are then scaled to be 1 and -1, as C-SVC's are. */
function fitByNu(examples: Examples, nu: number, tolerance: number): Trained {
  const { kernel, y, weights } = examples;
  const groups = [1, -1].map((sign) => positionsWhere(y.length, (row) => y[row] === sign));
  const limits = y.map((sign, row) => sign * weights[row]);
  const dual = { targets: new Float64Array(y.length), limits, groups, start: startForNu(examples, groups, nu) };
  const { coefficients, outputs, biases } = solveDual(kernel, dual, tolerance);
  const middle = mean(biases);
  const halfWidth = Math.max(tolerance, biases[1] - middle);
  const scale = (value: number) => value / halfWidth;
  return { coefficients: coefficients.map(scale), outputs: outputs.map(scale), bias: scale(middle) };
}

/** C-SVC, which starts from a machine of fewer of these rows if there is one, or Nu-SVC. */
export function fitClassifier(examples: Examples, { cost, nu, tolerance }: MachineOptions, start?: Trained): Trained {
  if (nu) return fitByNu(examples, nu, tolerance);
  const { kernel, y, weights } = examples;
  const limits = y.map((sign, row) => sign * weights[row] * cost);
  const { biases, ...point } = solveDual(
    kernel,
    { targets: y, limits, groups: [range(0, y.length)], start },
    tolerance,
  );
  return { ...point, bias: biases[0] };
}
