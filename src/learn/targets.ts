import { positionsWhere } from '../core/numeric/arrays.ts';
import { dot } from '../core/numeric/grid.ts';
import { sum } from '../core/numeric/statistics.ts';
import type { TrainingSet } from './definition.ts';

/** Keeps the loss finite where a class that came true was given no probability. */
export const MIN_PROBABILITY = 1e-15;

/** The weight of each class's rows. */
export function classTotals({ y, classCount, weights }: TrainingSet): Float64Array {
  const totals = new Float64Array(classCount);
  for (let row = 0; row < y.length; row++) totals[y[row]] += weights ? weights[row] : 1;
  return totals;
}

/** The best forecast that reads no column: each class's fraction of the weight, or the mean target. */
export function constantForecast(data: TrainingSet): Float64Array {
  const { y, classCount, weights } = data;
  const totalWeight = weights ? sum(weights) : y.length;
  const totals = classCount > 0 ? classTotals(data) : Float64Array.of(weights ? dot(weights, y) : sum(y));
  return totals.map((total) => total / totalWeight);
}

/** The weighted sum of the rows' log losses or, in a regression, squared errors. */
export function totalLoss(outputs: Float64Array, { y, classCount, weights }: TrainingSet): number {
  let loss = 0;
  for (let row = 0; row < y.length; row++) {
    const rowLoss =
      classCount === 0 ? (outputs[row] - y[row]) ** 2 : -Math.log(outputs[row * classCount + y[row]] + MIN_PROBABILITY);
    loss += weights ? weights[row] * rowLoss : rowLoss;
  }
  return loss;
}

/** The classes that have rows of any weight, and the total weight of each. A model gives the others no probability. */
export function presentClasses(data: TrainingSet): { classes: Int32Array; totals: Float64Array } {
  const totals = classTotals(data);
  const classes = positionsWhere(totals.length, (label) => totals[label] > 0).slice();
  return { classes, totals: totals.filter((total) => total > 0) };
}

/** The same rows with each class numbered by its place in `classes`, or -1. */
export function renumbered(data: TrainingSet, classes: Int32Array): TrainingSet {
  if (classes.length === data.classCount) return data;
  return { ...data, y: data.y.map((label) => classes.indexOf(label)), classCount: classes.length };
}

/** Probabilities of the present classes, widened with zeros to all classes. */
export function amongAllClasses(probabilities: Float64Array, classes: Int32Array, classCount: number): Float64Array {
  if (classes.length === classCount) return probabilities;
  const widened = new Float64Array((probabilities.length / classes.length) * classCount);
  probabilities.forEach((probability, cell) => {
    widened[Math.floor(cell / classes.length) * classCount + classes[cell % classes.length]] = probability;
  });
  return widened;
}
