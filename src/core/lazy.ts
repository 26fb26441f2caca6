/** Computes a value when it is first asked for, and keeps it. */
export function once<Value extends object | string>(compute: () => Value): () => Value {
  let value: Value | undefined;
  return () => (value ??= compute());
}

export interface Cache<Value, Key = string> {
  get(key: Key): Value | undefined;
  set(key: Key, value: Value): unknown;
}

/** What the cache holds for the key, which is computed and stored if there is nothing yet. */
export function cached<Key, Value>(cache: Cache<Value, Key>, key: Key, compute: () => Value): Value {
  let value = cache.get(key);
  if (value === undefined) {
    value = compute();
    cache.set(key, value);
  }
  return value;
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
