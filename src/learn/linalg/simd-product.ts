import { empty, matmul, wasmConfig } from 'numpy-ts/core';
import type { Grid } from '../../core/numeric/grid.ts';

type Floats = Float32Array | Float64Array;
type Operand = Omit<Grid, 'values'> & { readonly values: Floats };

/** A row-major copy in the library's own memory. */
function copyOf({ values, rowCount, columnCount, rowStep, columnStep }: Operand, type: 'float32' | 'float64') {
  const copy = empty([rowCount, columnCount], type);
  const cells = copy.data;
  if (columnStep === 1 && rowStep === columnCount) cells.set(values.subarray(0, rowCount * columnCount));
  else {
    for (let row = 0, to = 0; row < rowCount; row++) {
      const end = (to + columnCount) | 0;
      for (let from = (row * rowStep) | 0; to < end; to++, from = (from + columnStep) | 0) cells[to] = values[from];
    }
  }
  return copy;
}

/**
 * Writes left × right into `out`, row-major and in its precision, with numpy-ts's vector instructions. That is about 3
 * times as fast as `multiplyInto`, or 5 times in 32 bits, unless a side is only a few cells long: each call copies.
 */
export function simdMultiplyInto(out: Floats, left: Operand, right: Operand): void {
  // Fused multiply-adds would round differently from one processor to the next.
  wasmConfig.useRelaxedSimd = false;
  const type = out instanceof Float32Array ? 'float32' : 'float64';
  const [a, b] = [copyOf(left, type), copyOf(right, type)];
  const product = matmul(a, b);
  out.set(product.data);
  for (const array of [a, b, product]) array.dispose();
}
