/** Computes a value when it is first asked for, and keeps it. */
export function once<Value extends object>(compute: () => Value): () => Value {
  let value: Value | undefined;
  return () => (value ??= compute());
}

/** Gives `target` properties that are computed when first read. They are listed and copied like any other. */
export function withLazy<Target extends object, Lazy>(
  target: Target,
  getters: { readonly [Key in keyof Lazy]: () => Lazy[Key] },
): Target & Readonly<Lazy> {
  for (const [key, compute] of Object.entries(getters) as [string, () => object][]) {
    Object.defineProperty(target, key, { get: once(compute), enumerable: true, configurable: true });
  }
  return target as Target & Lazy;
}
