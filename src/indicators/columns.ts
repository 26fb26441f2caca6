import { InputError } from '../core/input-error.ts';
import { concatenated, nextGap } from '../core/numeric/arrays.ts';

/** Numbers, oldest first. NaN, an infinity, null or undefined is a missing value. */
export type Series = ArrayLike<number | null | undefined>;

export type Output = Float64Array | Readonly<Record<string, Float64Array>>;

/** Neighbouring bars with no missing value, from `start` up to `end`. */
interface Segment {
  readonly start: number;
  readonly end: number;
}

export function toColumn(values: unknown, subject: string): Float64Array {
  if (values instanceof Float64Array) return values;
  if (!Array.isArray(values) && !ArrayBuffer.isView(values)) {
    throw new InputError(`${subject} must be an array of numbers, oldest first.`);
  }
  const cells = values as ArrayLike<unknown>;
  const column = new Float64Array(cells.length);
  for (let i = 0; i < cells.length; i++) {
    const cell = cells[i] ?? NaN;
    if (typeof cell !== 'number') {
      throw new InputError(`${subject} must hold numbers, but position ${i} holds a value of type ${typeof cell}.`);
    }
    column[i] = cell;
  }
  return column;
}

function gapsIn(columns: readonly Float64Array[]): number[] {
  const gaps = [];
  for (const column of columns) {
    for (let gap = nextGap(column, 0); gap < column.length; gap = nextGap(column, gap + 1)) gaps.push(gap);
  }
  return gaps.sort((a, b) => a - b);
}

function segmentsBetween(gaps: readonly number[], length: number): Segment[] {
  const segments = [];
  let start = 0;
  for (const end of [...gaps, length]) {
    if (end > start) segments.push({ start, end });
    start = end + 1;
  }
  return segments;
}

function gather(column: Float64Array, segments: readonly Segment[]): Float64Array {
  if (segments.length === 1) return column.subarray(segments[0].start, segments[0].end);
  return concatenated(segments.map(({ start, end }) => column.subarray(start, end)));
}

function scatter(packed: Float64Array, segments: readonly Segment[], length: number): Float64Array {
  const column = new Float64Array(length).fill(NaN);
  let taken = 0;
  for (const { start, end } of segments) {
    column.set(packed.subarray(taken, taken + end - start), start);
    taken += end - start;
  }
  return column;
}

/** Computes as if the bars with a missing value were not there, and gives NaN on them. So no indicator meets a gap. */
export function skippingGaps<Result extends Output>(
  columns: readonly Float64Array[],
  compute: (complete: readonly Float64Array[]) => Result,
): Result {
  const gaps = gapsIn(columns);
  if (gaps.length === 0) return compute(columns);
  const { length } = columns[0];
  const segments = segmentsBetween(gaps, length);
  const result = compute(columns.map((column) => gather(column, segments)));
  if (result instanceof Float64Array) return scatter(result, segments, length) as Result;
  return Object.fromEntries(
    Object.entries(result).map(([key, line]) => [key, scatter(line, segments, length)]),
  ) as Result;
}

/** Gives a column of zeros. */
export type Allocate = (length: number) => Float64Array;

export const newColumn: Allocate = (length) => new Float64Array(length);

/** A column whose first `warmUp` values are NaN, and whose others are for the caller to fill. */
export function columnWithWarmUp(warmUp: number, length: number, allocate = newColumn): Float64Array {
  return allocate(length).fill(NaN, 0, warmUp);
}

/** `part` as a percentage of `whole`, or `neutral` where that is zero. */
export const percent = (part: number, whole: number, neutral: number): number =>
  whole === 0 ? neutral : 100 * (part / whole);

/**
 * V8 cannot inline through a proxy, so a loop wrapped in one is compiled alone, with its own budget for inlining.
 * Without it, the `paper-24` features take about 15% more CPU time.
 */
export const neverInlined = <Kernel extends object>(kernel: Kernel): Kernel => new Proxy(kernel, {});
