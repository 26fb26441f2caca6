import type { WorkingKernel } from './kernel-cache.ts';

/**
 * Signed coefficients within bounds. A coefficient's residual is its target less the machine's output at its row. At
 * the optimum, none that can rise has a larger residual than one that can fall.
 */
export interface DualVariables {
  readonly coefficients: Float64Array;
  readonly residuals: Float64Array;
  readonly lower: Float64Array;
  readonly upper: Float64Array;
}

const MIN_CURVATURE = 1e-12;
const MAX_STEPS_PER_COEFFICIENT = 100;

/**
 * Sequential minimal optimisation, in place. Each step raises one coefficient (`up`) and lowers another of its group
 * (`down`) by as much, so the group's sum holds. Moving by m gains m · gap − m² · curvature / 2, where the gap is that
 * between their residuals. Pairs are chosen as Fan, Chen and Lin (2005) do.
 */
export class SmoSolver {
  readonly #variables: DualVariables;
  readonly #kernel: WorkingKernel;
  // A mask is 0 where a coefficient can move that way, and otherwise the infinity that makes it lose every comparison.
  // That leaves one test in each loop, and a predictable one.
  readonly #upMask: Float64Array;
  readonly #downMask: Float64Array;

  /** The coefficients and their residuals change in place. */
  constructor(variables: DualVariables, kernel: WorkingKernel) {
    const { coefficients } = variables;
    this.#variables = variables;
    this.#kernel = kernel;
    this.#upMask = new Float64Array(coefficients.length);
    this.#downMask = new Float64Array(coefficients.length);
    for (let i = 0; i < coefficients.length; i++) this.#setCoefficient(i, coefficients[i]);
  }

  /** Steps until no group's KKT violation exceeds `tolerance`, and returns how many it took. Groups lie end to end. */
  solve(groupSizes: readonly number[], tolerance: number): number {
    const maxSteps = MAX_STEPS_PER_COEFFICIENT * this.#upMask.length;
    let steps = 0;
    for (let stepsBefore = -1; steps > stepsBefore && steps < maxSteps; ) {
      stepsBefore = steps;
      for (let group = 0, start = 0; group < groupSizes.length; start += groupSizes[group++]) {
        const end = start + groupSizes[group];
        const up = this.#selectUp(start, end, tolerance);
        if (up < 0) continue;
        this.#move(up, this.#selectDown(start, end, up));
        steps++;
      }
    }
    return steps;
  }

  /** The one with the largest residual, or -1 if the group is settled. */
  #selectUp(start: number, end: number, tolerance: number): number {
    const { residuals } = this.#variables;
    const upMask = this.#upMask;
    const downMask = this.#downMask;
    let up = -1;
    let highest = -Infinity;
    let lowest = Infinity;
    for (let i = start; i < end; i++) {
      const residual = residuals[i];
      if (residual + downMask[i] < lowest) lowest = residual;
      if (residual + upMask[i] <= highest) continue;
      highest = residual;
      up = i;
    }
    return highest - lowest > tolerance ? up : -1;
  }

  /** The partner that gains most, bounds aside: gap² / curvature, for a gap above 0. */
  #selectDown(start: number, end: number, up: number): number {
    const { residuals } = this.#variables;
    const downMask = this.#downMask;
    const { diagonal } = this.#kernel;
    const upKernel = this.#kernel.row(up);
    const highest = residuals[up];
    const ownKernel = diagonal[up];
    let down = up;
    let bestGain = 0;
    for (let i = start; i < end; i++) {
      const gap = highest - residuals[i] - downMask[i];
      const curvature = curvatureOf(ownKernel, diagonal[i], upKernel[i]);
      // The square keeps the gap's sign, so that this one test also turns away a negative gap.
      if (gap * Math.abs(gap) <= bestGain * curvature) continue;
      bestGain = (gap * gap) / curvature;
      down = i;
    }
    return down;
  }

  #move(up: number, down: number): void {
    const { coefficients, residuals, lower, upper } = this.#variables;
    const upKernel = this.#kernel.row(up);
    const downKernel = this.#kernel.row(down);
    const curvature = curvatureOf(upKernel[up], downKernel[down], upKernel[down]);
    const roomAbove = upper[up] - coefficients[up];
    const roomBelow = coefficients[down] - lower[down];
    const move = Math.min((residuals[up] - residuals[down]) / curvature, roomAbove, roomBelow);
    // One that reaches a bound is put exactly on it, or it would count as free by a rounding error.
    this.#setCoefficient(up, move === roomAbove ? upper[up] : coefficients[up] + move);
    this.#setCoefficient(down, move === roomBelow ? lower[down] : coefficients[down] - move);
    for (let i = 0; i < residuals.length; i++) residuals[i] -= move * (upKernel[i] - downKernel[i]);
  }

  #setCoefficient(i: number, value: number): void {
    const { coefficients, lower, upper } = this.#variables;
    coefficients[i] = value;
    this.#upMask[i] = value < upper[i] ? 0 : -Infinity;
    this.#downMask[i] = value > lower[i] ? 0 : Infinity;
  }
}

/** The squared distance of two points in the kernel's space, from their kernels with themselves and each other. */
function curvatureOf(left: number, right: number, between: number): number {
  return Math.abs(left + right - 2 * between) + MIN_CURVATURE;
}
