/** The weight of the newest value in an EMA of `period` bars. */
export const emaWeight = (period: number): number => 2 / (period + 1);

/** An exponential moving average, fed one value at a time. It starts from the plain mean of its first values, and is NaN until it has them. */
export class ExponentialAverage {
  private readonly alpha: number;
  private readonly seedLength: number;
  private seen = 0;
  private level = NaN;

  /** `alpha` is the weight of the newest value. */
  constructor(alpha: number, seedLength = 1) {
    this.alpha = alpha;
    this.seedLength = seedLength;
  }

  /** The usual EMA. */
  static over(period: number): ExponentialAverage {
    return new ExponentialAverage(emaWeight(period), period);
  }

  /** Wilder's smoothing, also called RMA. */
  static wilder(period: number): ExponentialAverage {
    return new ExponentialAverage(1 / period, period);
  }

  /** Leading NaNs are passed over, so one average can feed another. */
  next(value: number): number {
    if (this.seen < this.seedLength) {
      if (Number.isNaN(value)) return NaN;
      this.seen++;
      this.level = this.seen === 1 ? value : this.level + (value - this.level) / this.seen;
      return this.seen < this.seedLength ? NaN : this.level;
    }
    this.level += this.alpha * (value - this.level);
    return this.level;
  }
}

export function smooth(values: Float64Array, alpha: number, seedLength = 1): Float64Array {
  const average = new ExponentialAverage(alpha, seedLength);
  const averages = new Float64Array(values.length);
  for (let i = 0; i < values.length; i++) averages[i] = average.next(values[i]);
  return averages;
}
