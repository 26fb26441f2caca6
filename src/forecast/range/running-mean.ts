/**
 * An exponentially weighted mean: mean += (value - mean) / span. Until there are `span` values it is their plain mean,
 * so a short history needs no warm-up. A missing value leaves it as it was, and it is NaN before the first.
 */
export function runningMean(values: Float64Array, span: number): Float64Array {
  const means = new Float64Array(values.length);
  const minWeight = Math.min(1, 1 / span);
  let mean = 0;
  let count = 0;
  for (let bar = 0; bar < values.length; bar++) {
    const value = values[bar];
    if (!Number.isNaN(value)) mean += (value - mean) * (++count < span ? 1 / count : minWeight);
    means[bar] = count > 0 ? mean : NaN;
  }
  return means;
}
