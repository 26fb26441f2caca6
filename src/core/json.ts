/** A view of the array that `JSON.stringify` writes as a list. It would otherwise write {"0": ...}. */
export function listable<Values extends Float64Array | Int32Array>(values: Values): Values {
  const view = values.subarray();
  return Object.defineProperty(view, 'toJSON', { value: () => Array.from(view) }) as Values;
}

/** JSON in which every typed array is a list. */
export const jsonWithLists = (data: unknown): string =>
  JSON.stringify(data, (_, value) => (ArrayBuffer.isView(value) ? Array.from(value as Float64Array) : value));
