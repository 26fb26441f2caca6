/** The Legendre polynomial of a degree at `x`, and its derivative there. */
function legendre(degree: number, x: number): [value: number, slope: number] {
  let [value, previous] = [x, 1];
  for (let n = 2; n <= degree; n++) [value, previous] = [((2 * n - 1) * x * value - (n - 1) * previous) / n, value];
  return [value, (degree * (x * value - previous)) / (x * x - 1)];
}

/** Points strictly between 0 and 1 whose weighted sum integrates any polynomial of a degree below `2 * count`. */
export function gaussLegendre(count: number): { points: Float64Array; weights: Float64Array } {
  const points = new Float64Array(count);
  const weights = new Float64Array(count);
  for (let i = 0; i < count; i++) {
    let root = Math.cos((Math.PI * (i + 0.75)) / (count + 0.5));
    for (let step = 0; step < 6; step++) {
      const [value, slope] = legendre(count, root);
      root -= value / slope;
    }
    points[i] = (1 - root) / 2;
    weights[i] = 1 / ((1 - root * root) * legendre(count, root)[1] ** 2);
  }
  return { points, weights };
}
