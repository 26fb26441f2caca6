import type { WorkingKernel } from './kernel-cache.ts';

/**
 * Signed coefficients within bounds. A coefficient's residual is its target less the machine's output at its row. At
 * the optimum, none that can rise has a larger residual than one that can fall.
 */
export interface Bounded {
  readonly coefficients: Float64Array;
  readonly residuals: Float64Array;
  readonly lower: Float64Array;
  readonly upper: Float64Array;
}

const LEAST_CURVATURE = 1e-12;
const MOST_STEPS_PER_COEFFICIENT = 100;

/**
 * Sequential minimal optimisation. Each step raises one coefficient and lowers another of its group by as much, so the
 * group's sum holds. Moving by m gains m · gap − m² · curvature / 2, where the gap is that between their residuals.
 * Pairs are chosen as Fan, Chen and Lin (2005) do.
 */
export class PairOptimizer {
  readonly #bounded: Bounded;
  readonly #kernel: WorkingKernel;
  // A bar is 0 where a coefficient can move that way, and otherwise the infinity that makes it lose every comparison.
  // That leaves one test in each loop, and a predictable one.
  readonly #riseBars: Float64Array;
  readonly #fallBars: Float64Array;

  /** The coefficients and their residuals change in place. */
  constructor(bounded: Bounded, kernel: WorkingKernel) {
    const { coefficients } = bounded;
    this.#bounded = bounded;
    this.#kernel = kernel;
    this.#riseBars = new Float64Array(coefficients.length);
    this.#fallBars = new Float64Array(coefficients.length);
    for (let i = 0; i < coefficients.length; i++) this.#place(i, coefficients[i]);
  }

  /** Counts the steps until no group's residuals are out of order by more than `tolerance`. Groups lie end to end. */
  settle(groupSizes: readonly number[], tolerance: number): number {
    const mostSteps = MOST_STEPS_PER_COEFFICIENT * this.#riseBars.length;
    let steps = 0;
    for (let stepsBefore = -1; steps > stepsBefore && steps < mostSteps; ) {
      stepsBefore = steps;
      for (let group = 0, start = 0; group < groupSizes.length; start += groupSizes[group++]) {
        const end = start + groupSizes[group];
        const riser = this.#chooseRiser(start, end, tolerance);
        if (riser < 0) continue;
        this.#move(riser, this.#chooseFaller(start, end, riser));
        steps++;
      }
    }
    return steps;
  }

  /** The one with the largest residual, or -1 if the group is settled. */
  #chooseRiser(start: number, end: number, tolerance: number): number {
    const { residuals } = this.#bounded;
    const riseBars = this.#riseBars;
    const fallBars = this.#fallBars;
    let riser = -1;
    let highest = -Infinity;
    let lowest = Infinity;
    for (let i = start; i < end; i++) {
      const residual = residuals[i];
      if (residual + fallBars[i] < lowest) lowest = residual;
      if (residual + riseBars[i] <= highest) continue;
      highest = residual;
      riser = i;
    }
    return highest - lowest > tolerance ? riser : -1;
  }

  /** The partner that gains most, bounds aside: gap² / curvature, for a gap above 0. */
  #chooseFaller(start: number, end: number, riser: number): number {
    const { residuals } = this.#bounded;
    const fallBars = this.#fallBars;
    const { diagonal } = this.#kernel;
    const withRiser = this.#kernel.row(riser);
    const highest = residuals[riser];
    const ownKernel = diagonal[riser];
    let faller = riser;
    let bestGain = 0;
    for (let i = start; i < end; i++) {
      const gap = highest - residuals[i] - fallBars[i];
      const curvature = curvatureOf(ownKernel, diagonal[i], withRiser[i]);
      // The square keeps the gap's sign, so that this one test also turns away a negative gap.
      if (gap * Math.abs(gap) <= bestGain * curvature) continue;
      bestGain = (gap * gap) / curvature;
      faller = i;
    }
    return faller;
  }

  #move(riser: number, faller: number): void {
    const { coefficients, residuals, lower, upper } = this.#bounded;
    const withRiser = this.#kernel.row(riser);
    const withFaller = this.#kernel.row(faller);
    const curvature = curvatureOf(withRiser[riser], withFaller[faller], withRiser[faller]);
    const roomAbove = upper[riser] - coefficients[riser];
    const roomBelow = coefficients[faller] - lower[faller];
    const move = Math.min((residuals[riser] - residuals[faller]) / curvature, roomAbove, roomBelow);
    // One that reaches a bound is put exactly on it, or it would count as free by a rounding error.
    this.#place(riser, move === roomAbove ? upper[riser] : coefficients[riser] + move);
    this.#place(faller, move === roomBelow ? lower[faller] : coefficients[faller] - move);
    for (let i = 0; i < residuals.length; i++) residuals[i] -= move * (withRiser[i] - withFaller[i]);
  }

  #place(i: number, value: number): void {
    const { coefficients, lower, upper } = this.#bounded;
    coefficients[i] = value;
    this.#riseBars[i] = value < upper[i] ? 0 : -Infinity;
    this.#fallBars[i] = value > lower[i] ? 0 : Infinity;
  }
}

/** The squared distance of two points in the kernel's space, from their kernels with themselves and each other. */
function curvatureOf(left: number, right: number, between: number): number {
  return Math.abs(left + right - 2 * between) + LEAST_CURVATURE;
}
