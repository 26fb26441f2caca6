/** A matrix of doubles for linear algebra. Its steps let a transposed view share the values. */
export interface Grid {
  readonly values: Float64Array;
  readonly rowCount: number;
  readonly columnCount: number;
  readonly rowStep: number;
  readonly columnStep: number;
}

/** A row-major grid, of zeros unless values are given. */
export function grid(
  rowCount: number,
  columnCount: number,
  values: Float64Array = new Float64Array(rowCount * columnCount),
): Grid {
  return { values, rowCount, columnCount, rowStep: columnCount, columnStep: 1 };
}

export function transposed({ values, rowCount, columnCount, rowStep, columnStep }: Grid): Grid {
  return { values, rowCount: columnCount, columnCount: rowCount, rowStep: columnStep, columnStep: rowStep };
}

/**
 * Writes left × right into `out`, row-major. With `isSymmetric`, cells above the diagonal may be left unwritten.
 * It works in 3 × 3 tiles held in registers; logistic fits take 60% longer with a plain triple loop. At an edge the
 * last row or column stands in for those that are missing, which spares a second loop for remainders.
 */
export function multiplyInto(out: Float64Array, left: Grid, right: Grid, isSymmetric = false): void {
  const { values: a, rowCount: height, columnCount: depth, rowStep: aRowStep, columnStep: aStep } = left;
  const { values: b, columnCount: width, columnStep: bColumnStep, rowStep: bStep } = right;
  for (let row0 = 0; row0 < height; row0 += 3) {
    const row1 = Math.min(row0 + 1, height - 1);
    const row2 = Math.min(row0 + 2, height - 1);
    const toRow1 = (row1 - row0) * aRowStep;
    const toRow2 = (row2 - row0) * aRowStep;
    const end = isSymmetric ? row2 + 1 : width;
    for (let column0 = 0; column0 < end; column0 += 3) {
      const column1 = Math.min(column0 + 1, width - 1);
      const column2 = Math.min(column0 + 2, width - 1);
      const toColumn1 = (column1 - column0) * bColumnStep;
      const toColumn2 = (column2 - column0) * bColumnStep;
      let sum00 = 0;
      let sum01 = 0;
      let sum02 = 0;
      let sum10 = 0;
      let sum11 = 0;
      let sum12 = 0;
      let sum20 = 0;
      let sum21 = 0;
      let sum22 = 0;
      let i = row0 * aRowStep;
      let j = column0 * bColumnStep;
      for (let k = 0; k < depth; k++, i = (i + aStep) | 0, j = (j + bStep) | 0) {
        const b0 = b[j];
        const b1 = b[(j + toColumn1) | 0];
        const b2 = b[(j + toColumn2) | 0];
        const a0 = a[i];
        sum00 += a0 * b0;
        sum01 += a0 * b1;
        sum02 += a0 * b2;
        const a1 = a[(i + toRow1) | 0];
        sum10 += a1 * b0;
        sum11 += a1 * b1;
        sum12 += a1 * b2;
        const a2 = a[(i + toRow2) | 0];
        sum20 += a2 * b0;
        sum21 += a2 * b1;
        sum22 += a2 * b2;
      }
      out[row0 * width + column0] = sum00;
      out[row0 * width + column1] = sum01;
      out[row0 * width + column2] = sum02;
      out[row1 * width + column0] = sum10;
      out[row1 * width + column1] = sum11;
      out[row1 * width + column2] = sum12;
      out[row2 * width + column0] = sum20;
      out[row2 * width + column1] = sum21;
      out[row2 * width + column2] = sum22;
    }
  }
}

export function multiplied(left: Grid, right: Grid): Grid {
  const result = grid(left.rowCount, right.columnCount);
  multiplyInto(result.values, left, right);
  return result;
}

export function dot(xs: Float64Array, ys: Float64Array): number {
  let total = 0;
  for (let i = 0; i < xs.length; i++) total += xs[i] * ys[i];
  return total;
}

/** Adds `factor` times `values` to `target`, in place. */
export function addScaled(target: Float64Array, values: Float64Array, factor = 1): Float64Array {
  for (let i = 0; i < target.length; i++) target[i] += factor * values[i];
  return target;
}
