import * as z from 'zod';
import { InputError } from '../input/input-error.ts';
import { suggest } from '../input/suggest.ts';
import type { Stock } from '../market/market.ts';
import { quantiles } from '../numeric/statistics.ts';
import { forwardReturns, series } from './moves.ts';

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

const USUAL_THRESHOLDS = { sellBelow: -0.03, buyAbove: 0.04 };
const AS_FRACTIONS = 'write returns as fractions: -0.03 is -3%, and 0.04 is +4%.';
const SMALLEST_CLASS_SHARE = 0.05;
const FALLBACK_QUANTILES = [0.25, 0.75];
/** A threshold of 1 or more would be refused, as a percentage written by mistake. */
const LARGEST_THRESHOLD = 0.99;

const horizon = (usual: number, least = 1) =>
  z.int().min(least).max(10_000).default(usual).describe('Bars from the forecast to its outcome.');

export const labelSchema = z.discriminatedUnion('kind', [
  z
    .strictObject({
      kind: z.literal('move').default('move'),
      horizon: horizon(10),
      sellBelow: z
        .number(AS_FRACTIONS)
        .gt(-1, AS_FRACTIONS)
        .optional()
        .describe('A return below this is a sell. Default: -0.03, or a quantile where moves that large are rare.'),
      buyAbove: z
        .number(AS_FRACTIONS)
        .lt(1, AS_FRACTIONS)
        .optional()
        .describe('A return above this is a buy. Default: 0.04, or a quantile where moves that large are rare.'),
    })
    .refine(
      ({ sellBelow = USUAL_THRESHOLDS.sellBelow, buyAbove = USUAL_THRESHOLDS.buyAbove }) => sellBelow < buyAbove,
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

function moveClass(move: number, sellBelow: number, buyAbove: number): number {
  if (move < sellBelow) return 0;
  if (move > buyAbove) return 2;
  return Number.isNaN(move) ? NaN : 1;
}

/** Fills in a move's thresholds: the usual ones, unless they leave a class nearly empty among `firstReturns`. */
export function withThresholds(options: LabelOptions, firstReturns: Float64Array): LabelOptions {
  if (options.kind !== 'move') return options;
  const { sellBelow = USUAL_THRESHOLDS.sellBelow, buyAbove = USUAL_THRESHOLDS.buyAbove } = options;
  const counts = [0, 0, 0];
  for (const move of firstReturns) counts[moveClass(move, sellBelow, buyAbove)]++;
  const isChosen = options.sellBelow !== undefined || options.buyAbove !== undefined;
  const isLopsided = Math.min(...counts) < SMALLEST_CLASS_SHARE * firstReturns.length;
  const [low, high] = quantiles(firstReturns, FALLBACK_QUANTILES).map(
    (move) => Math.sign(move) * Math.min(LARGEST_THRESHOLD, Number(Math.abs(move).toPrecision(3))),
  );
  return isLopsided && !isChosen && low < high
    ? { ...options, sellBelow: low, buyAbove: high }
    : { ...options, sellBelow, buyAbove };
}

type Maker<Kind> = (options: OptionsOf<Kind>, custom: readonly Label[]) => Omit<Label, 'name'>;

const makers: { [Kind in LabelOptions['kind']]: Maker<Kind> } = {
  move: ({ horizon, sellBelow = USUAL_THRESHOLDS.sellBelow, buyAbove = USUAL_THRESHOLDS.buyAbove }) => ({
    horizon,
    classCount: 3,
    compute: (stock) => forwardReturns(stock, horizon).map((move) => moveClass(move, sellBelow, buyAbove)),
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
    const cure =
      custom.length > 0
        ? suggest(
            name,
            custom.map((known) => known.name),
          )
        : 'Supply it with --plugin FILE.';
    throw new InputError(`No label is called "${name}". ${cure}`);
  },
};

export function makeLabel(options: LabelOptions, custom: readonly Label[] = []): Label {
  return { name: options.kind, ...makers[options.kind](options as never, custom) };
}
