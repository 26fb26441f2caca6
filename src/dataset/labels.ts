import * as z from 'zod';
import { InputError } from '../core/input-error.ts';
import { series } from '../core/numeric/arrays.ts';
import { median } from '../core/numeric/statistics.ts';
import { fraction } from '../core/units.ts';
import { suggest } from '../core/words.ts';
import type { Stock } from '../market/market.ts';
import { forwardReturns } from './moves.ts';

/** What a model learns to foresee. */
export interface Label {
  readonly name: string;
  /** The label of a bar may use this many later bars, and no more. Folds are purged by it. */
  readonly horizon: number;
  /** 3 for sell, hold and buy; 2 for down and up; 0 for a number, which is read as a return. */
  readonly classCount: 0 | 2 | 3;
  /** For each bar, a class from 0 or a number; NaN where there is none. */
  compute(stock: Stock): ArrayLike<number>;
}

/** The returns that part a big fall, a big rise and the class between. */
export interface Thresholds {
  readonly sellBelow: number;
  readonly buyAbove: number;
}

export const DEFAULT_THRESHOLDS: Thresholds = { sellBelow: -0.03, buyAbove: 0.04 };
const AS_FRACTIONS = 'write returns as fractions: -0.03 is -3%, and 0.04 is +4%.';
const SMALLEST_CLASS_SHARE = 0.05;
/** A threshold of 1 or more would be refused, as a percentage written by mistake. */
const LARGEST_THRESHOLD = 0.99;

const horizon = (bars: number, min = 1) =>
  z.int().min(min).max(10_000).default(bars).describe('Bars from the forecast to its outcome.');

export const labelSchema = z.discriminatedUnion('kind', [
  z
    .strictObject({
      kind: z.literal('move').default('move'),
      horizon: horizon(10),
      sellBelow: fraction()
        .gt(-1, AS_FRACTIONS)
        .optional()
        .describe(
          'A return below this is a sell. Default: -0.03, or the median past fall where moves that large are rare.',
        ),
      buyAbove: fraction()
        .lt(1, AS_FRACTIONS)
        .optional()
        .describe(
          'A return above this is a buy. Default: 0.04, or the median past rise where moves that large are rare.',
        ),
    })
    .refine(
      ({ sellBelow = DEFAULT_THRESHOLDS.sellBelow, buyAbove = DEFAULT_THRESHOLDS.buyAbove }) => sellBelow < buyAbove,
      'sellBelow must be less than buyAbove.',
    )
    .describe('Three classes: a large fall, a large rise, or neither.'),
  z
    .strictObject({
      kind: z.literal('direction'),
      horizon: horizon(1),
      lookBack: z.int().min(0).default(0).describe('Compare with the close this many bars before the forecast.'),
    })
    .describe('Two classes: whether the price will be higher.'),
  z.strictObject({ kind: z.literal('return'), horizon: horizon(10) }).describe('The return itself, by regression.'),
  z.strictObject({ kind: z.literal('price'), horizon: horizon(1, 0) }).describe('The close itself, by regression.'),
  z
    .strictObject({ kind: z.literal('custom'), name: z.string().describe('The name of a label from a plugin.') })
    .describe('Your own function.'),
]);

export type LabelOptions = z.output<typeof labelSchema>;
type OptionsOf<Kind> = Extract<LabelOptions, { kind: Kind }>;

export function moveClass(move: number, { sellBelow, buyAbove }: Thresholds): number {
  if (move < sellBelow) return 0;
  if (move > buyAbove) return 2;
  return Number.isNaN(move) ? NaN : 1;
}

/** Whether the label is a move whose thresholds are left to the data. */
export const fitsThresholds = (options: LabelOptions) =>
  options.kind === 'move' && options.sellBelow === undefined && options.buyAbove === undefined;

/** The default thresholds, unless they leave a class nearly empty among `returns`: then the median fall and rise. */
export function fitThresholds(returns: Float64Array): Thresholds {
  const counts = [0, 0, 0];
  for (let row = 0; row < returns.length; row++) counts[moveClass(returns[row], DEFAULT_THRESHOLDS)]++;
  if (Math.min(...counts) >= SMALLEST_CLASS_SHARE * returns.length) return DEFAULT_THRESHOLDS;
  const [fall, rise] = [-1, 1].map((sign) => {
    const middle = median(returns.filter((move) => sign * move > 0));
    return Math.min(LARGEST_THRESHOLD, Number(Math.abs(middle).toPrecision(2)));
  });
  return fall || rise ? { sellBelow: -(fall || rise), buyAbove: rise || fall } : DEFAULT_THRESHOLDS;
}

/** Fills in a move's thresholds. Where the user set neither, they are fitted on `returns`. */
export function withThresholds(options: LabelOptions, returns: Float64Array): LabelOptions {
  if (options.kind !== 'move') return options;
  const { sellBelow, buyAbove } = fitsThresholds(options) ? fitThresholds(returns) : DEFAULT_THRESHOLDS;
  return { ...options, sellBelow: options.sellBelow ?? sellBelow, buyAbove: options.buyAbove ?? buyAbove };
}

/** Those of a move whose thresholds have been filled in. */
export function thresholdsOf(options: LabelOptions): Thresholds | undefined {
  if (options.kind !== 'move' || options.sellBelow === undefined || options.buyAbove === undefined) return undefined;
  return { sellBelow: options.sellBelow, buyAbove: options.buyAbove };
}

export const areDefaultThresholds = ({ sellBelow, buyAbove }: Partial<Thresholds>) =>
  sellBelow === DEFAULT_THRESHOLDS.sellBelow && buyAbove === DEFAULT_THRESHOLDS.buyAbove;

type Maker<Kind> = (options: OptionsOf<Kind>, custom: readonly Label[]) => Omit<Label, 'name'>;

const makers: { [Kind in LabelOptions['kind']]: Maker<Kind> } = {
  move: ({ horizon, sellBelow = DEFAULT_THRESHOLDS.sellBelow, buyAbove = DEFAULT_THRESHOLDS.buyAbove }) => ({
    horizon,
    classCount: 3,
    compute: (stock) => forwardReturns(stock, horizon).map((move) => moveClass(move, { sellBelow, buyAbove })),
  }),
  direction: ({ horizon, lookBack }) => ({
    horizon,
    classCount: 2,
    compute: ({ close }) =>
      series(close.length, (bar) => (bar < lookBack ? NaN : Number(close[bar + horizon] > close[bar - lookBack]))),
  }),
  return: ({ horizon }) => ({ horizon, classCount: 0, compute: (stock) => forwardReturns(stock, horizon) }),
  price: ({ horizon }) => ({
    horizon,
    classCount: 0,
    compute: ({ close }) => series(close.length, (bar) => close[bar + horizon]),
  }),
  custom: ({ name }, custom) => {
    const label = custom.find((known) => known.name === name);
    if (label) return label;
    const names = custom.map((known) => known.name);
    const cure = names.length > 0 ? suggest(name, names) : 'Supply it with `plugins`.';
    throw new InputError(`No label is called "${name}". ${cure}`);
  },
};

export function makeLabel(options: LabelOptions, custom: readonly Label[] = []): Label {
  return { name: options.kind, ...makers[options.kind](options as never, custom) };
}
