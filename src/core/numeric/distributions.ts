const SQRT_TWO_PI = Math.sqrt(2 * Math.PI);

const normalDensity = (z: number) => Math.exp((-z * z) / 2) / SQRT_TWO_PI;

/** 1 / (1 + term(1) / (1 + term(2) / (1 + ...))), by Lentz's method. */
function continuedFraction(term: (n: number) => number): number {
  const nonZero = (divisor: number) => divisor || 1e-300;
  let value = 1;
  let numeratorRatio = 1;
  let denominatorRatio = 0;
  for (let n = 1, change = 0; n < 100_000 && Math.abs(change - 1) > 1e-15; n++) {
    numeratorRatio = nonZero(1 + term(n) / numeratorRatio);
    denominatorRatio = 1 / nonZero(1 + term(n) * denominatorRatio);
    change = numeratorRatio * denominatorRatio;
    value *= change;
  }
  return 1 / value;
}

/** The probability that a standard normal value lies below `z`. For an upper tail, negate `z`: small probabilities keep their digits. */
export function normalCdf(z: number): number {
  if (z > 2) return 1 - normalCdf(-z);
  if (z < -2) return (normalDensity(z) / -z) * continuedFraction((n) => n / (z * z));
  let series = 0;
  for (let n = 1, term = z; n < 60; n += 2, term *= (z * z) / n) series += term;
  return 0.5 + normalDensity(z) * series;
}

/** The standard normal value that has the given probability below it. */
export function normalQuantile(probability: number): number {
  if (probability > 0.5) return -normalQuantile(1 - probability);
  if (probability === 0.5) return 0;
  if (probability === 0) return -Infinity;
  // The logarithm of the distribution is concave, so Newton's method on it climbs to the root from this bound below.
  let z = -Math.sqrt(-2 * Math.log(2 * probability));
  for (let step = 0; step < 6; step++) {
    const below = normalCdf(z);
    if (below > 0) z -= (Math.log(below / probability) * below) / normalDensity(z);
  }
  return z;
}

/** Stirling's series, after moving the argument up to where it is exact to the last digits. */
function logGamma(x: number): number {
  if (x < 20) return logGamma(x + 1) - Math.log(x);
  const correction = 1 / (12 * x) - 1 / (360 * x ** 3) + 1 / (1260 * x ** 5) - 1 / (1680 * x ** 7);
  return (x - 0.5) * Math.log(x) - x + Math.log(SQRT_TWO_PI) + correction;
}

/** The regularised incomplete beta function. `rest` is 1 - x, which the caller knows to more digits. */
function incompleteBeta(x: number, rest: number, a: number, b: number): number {
  if (x > (a + 1) / (a + b + 2)) return 1 - incompleteBeta(rest, x, b, a);
  const front = Math.exp(logGamma(a + b) - logGamma(a) - logGamma(b) + a * Math.log(x) + b * Math.log(rest));
  const fraction = continuedFraction((n) => {
    const m = n >> 1;
    const top = n % 2 === 0 ? m * (b - m) : -(a + m) * (a + b + m);
    return (top * x) / ((a + n - 1) * (a + n));
  });
  return (front * fraction) / a;
}

/** The probability that Student's t lies below `t`. For an upper tail, negate `t`. */
export function studentTCdf(t: number, degreesOfFreedom: number): number {
  if (degreesOfFreedom > 1e8) return normalCdf(t);
  const ratio = (t * t) / degreesOfFreedom;
  const tail = incompleteBeta(1 / (1 + ratio), 1 / (1 + 1 / ratio), degreesOfFreedom / 2, 0.5) / 2;
  return t > 0 ? 1 - tail : tail;
}
