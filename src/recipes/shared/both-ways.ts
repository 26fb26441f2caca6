/** The heading of whatever was measured with information that a trader could not have had. */
export const LEAKING = 'As published (leaks)';
export const TRADABLE = 'As tradable';

/** Something measured both ways. */
export interface Pair<Value> {
  readonly published: Value;
  readonly tradable: Value;
}

export const VARIANT_TITLES: Pair<string> = { published: LEAKING, tradable: TRADABLE };

/** One after the other, so that two large models are never held at once. */
export async function bothWays<Input, Value>(
  inputs: Pair<Input>,
  work: (input: Input, title: string) => Promise<Value>,
): Promise<Pair<Value>> {
  return {
    published: await work(inputs.published, LEAKING),
    tradable: await work(inputs.tradable, TRADABLE),
  };
}

/** The published, then the tradable. */
export function eachWay<Input, Value>(pair: Pair<Input>, make: (input: Input, title: string) => Value): Value[] {
  return [make(pair.published, LEAKING), make(pair.tradable, TRADABLE)];
}

/** One measure of both, under the names that a `RecipeFigure` gives them. */
export function measureBoth<Input>(pair: Pair<Input>, measure: (input: Input) => number) {
  return { asPublished: measure(pair.published), asTradable: measure(pair.tradable) };
}
