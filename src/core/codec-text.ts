const ARRAY_TYPES = {
  Int8Array,
  Uint8Array,
  Int16Array,
  Uint16Array,
  Int32Array,
  Uint32Array,
  Float32Array,
  Float64Array,
  BigInt64Array,
  BigUint64Array,
};

export type ArrayTypeName = keyof typeof ARRAY_TYPES;
export type TypedArray = InstanceType<(typeof ARRAY_TYPES)[ArrayTypeName]>;

export const arrayTypeNames = Object.keys(ARRAY_TYPES) as ArrayTypeName[];
export const arrayTypeOf = (name: ArrayTypeName) => ARRAY_TYPES[name] as Uint8ArrayConstructor;
export const typeNameOf = (array: TypedArray): ArrayTypeName => array[Symbol.toStringTag];

/** An array's memory as views of at most `size` bytes. */
export function* byteChunks({ buffer, byteOffset, byteLength }: TypedArray, size: number): Generator<Uint8Array> {
  for (let start = 0; start < byteLength; start += size) {
    yield new Uint8Array(buffer, byteOffset + start, Math.min(size, byteLength - start));
  }
}

/** Plain data as JSON and the typed arrays in it, which are not copied. An array that occurs twice is listed once. */
export interface SplitData {
  /** A string that starts with $ stands for something else: "$#0" the first array, "$NaN" a number, "$$a" for "$a". */
  readonly text: string;
  readonly arrays: readonly TypedArray[];
}

function markOf(value: unknown): string | undefined {
  if (typeof value === 'string' && value.startsWith('$')) return `$${value}`;
  if (Object.is(value, -0)) return '$-0';
  return value === undefined || (typeof value === 'number' && !Number.isFinite(value)) ? `$${value}` : undefined;
}

export function splitData(data: unknown): SplitData {
  const positions = new Map<TypedArray, number>();
  const text = JSON.stringify(data, function (this: Record<string, unknown>, key) {
    // Read from the holder, because the second argument has been through toJSON, which disguises dates.
    const value = this[key];
    if (Object(value) !== value) return markOf(value) ?? value;
    const type = Object.prototype.toString.call(value).slice('[object '.length, -1);
    if (type === 'Object' || type === 'Array') return value;
    if (!Object.hasOwn(ARRAY_TYPES, type)) throw new TypeError(`"${key}" is a ${type}, which is not plain data.`);
    const array = value as TypedArray;
    if (!positions.has(array)) positions.set(array, positions.size);
    return `$#${positions.get(array)}`;
  });
  return { text, arrays: [...positions.keys()] };
}

export function joinData({ text, arrays }: SplitData): unknown {
  const restore = (value: unknown): unknown => {
    if (typeof value === 'object' && value !== null) {
      const holder = value as Record<string, unknown>;
      for (const key of Object.keys(holder)) holder[key] = restore(holder[key]);
    }
    if (typeof value !== 'string' || !value.startsWith('$')) return value;
    if (value.startsWith('$$')) return value.slice(1);
    if (value.startsWith('$#')) return arrays[Number(value.slice(2))];
    return value === '$undefined' ? undefined : Number(value.slice(1));
  };
  return restore(JSON.parse(text));
}
