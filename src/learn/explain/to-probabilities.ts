import { gaussLegendre } from '../../core/numeric/quadrature.ts';
import type { Explanation } from '../definition.ts';
import { links } from '../tree/ensemble.ts';

const PATH_POINTS = 64;

/**
 * From contributions to log-odds to contributions to probabilities. All columns move together, in a straight line from
 * the base to the row, and each is credited with the change that it causes on the way, so the parts still add up.
 */
export function toProbabilities(margins: Explanation, columnCount: number, link: 'logistic' | 'softmax'): Explanation {
  const width = margins.base.length;
  const base = links[link](margins.base, width);
  const classCount = base.length;
  const firstClass = classCount - width;
  const contributions = new Float64Array((margins.contributions.length / width) * classCount);
  const { points, weights } = gaussLegendre(PATH_POINTS);

  for (let row = 0; row < contributions.length / (columnCount * classCount); row++) {
    const parts = margins.contributions.subarray(row * columnCount * width, (row + 1) * columnCount * width);
    const move = new Float64Array(width);
    for (let i = 0; i < parts.length; i++) move[i % width] += parts[i];
    const path = new Float64Array(PATH_POINTS * width);
    for (let i = 0; i < path.length; i++)
      path[i] = margins.base[i % width] + points[Math.floor(i / width)] * move[i % width];
    const probabilities = links[link](path, width);

    for (let label = 0; label < classCount; label++) {
      for (let margin = 0; margin < width; margin++) {
        const mover = firstClass + margin;
        let slope = 0;
        for (let point = 0, at = 0; point < PATH_POINTS; point++, at += classCount)
          slope += weights[point] * probabilities[at + label] * (Number(label === mover) - probabilities[at + mover]);
        for (let column = 0; column < columnCount; column++)
          contributions[(row * columnCount + column) * classCount + label] += slope * parts[column * width + margin];
      }
    }
  }
  return { base, contributions };
}
