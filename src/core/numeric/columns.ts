// Arithmetic on whole columns. Each has its own loop, because a shared one that takes a callback runs several times slower.

export function product(a: Float64Array, b: Float64Array): Float64Array {
  const result = new Float64Array(a.length);
  for (let i = 0; i < a.length; i++) result[i] = a[i] * b[i];
  return result;
}

export function difference(a: Float64Array, b: Float64Array): Float64Array {
  const result = new Float64Array(a.length);
  for (let i = 0; i < a.length; i++) result[i] = a[i] - b[i];
  return result;
}

export function quotient(a: Float64Array, b: Float64Array, factor = 1): Float64Array {
  const result = new Float64Array(a.length);
  for (let i = 0; i < a.length; i++) result[i] = (factor * a[i]) / b[i];
  return result;
}

export function absolute(values: Float64Array): Float64Array {
  const result = new Float64Array(values.length);
  for (let i = 0; i < values.length; i++) result[i] = Math.abs(values[i]);
  return result;
}

export function clamped(values: Float64Array, low: number, high: number): Float64Array {
  const result = new Float64Array(values.length);
  for (let i = 0; i < values.length; i++) result[i] = Math.min(high, Math.max(low, values[i]));
  return result;
}

/** Values below `floor` count as it; any that is then not above zero has no logarithm. */
export function logarithm(values: Float64Array, floor = 0): Float64Array {
  const result = new Float64Array(values.length);
  for (let i = 0; i < values.length; i++) {
    const value = Math.max(floor, values[i]);
    result[i] = value > 0 ? Math.log(value) : NaN;
  }
  return result;
}

/** Each value `count` places later, with NaN before the first. */
export function lagged(values: Float64Array, count: number): Float64Array {
  const result = new Float64Array(values.length).fill(NaN, 0, count);
  if (count < values.length) result.set(values.subarray(0, values.length - count), count);
  return result;
}
