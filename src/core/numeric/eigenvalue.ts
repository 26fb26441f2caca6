/** Enough halvings to pin a double down. */
const HALVINGS = 54;

/** Householder's reflection that clears column `column` below its subdiagonal, applied from both sides. */
function reflect(cells: Float64Array, size: number, column: number, work: Float64Array): void {
  const first = column + 1;
  const normal = (i: number) => cells[column * size + i];
  let squares = 0;
  for (let i = first; i < size; i++) squares += normal(i) ** 2;
  if (squares === 0) return;
  const length = normal(first) < 0 ? -Math.sqrt(squares) : Math.sqrt(squares);
  cells[column * size + first] += length;
  const scale = length * normal(first);

  let overlap = 0;
  for (let i = first; i < size; i++) {
    let total = 0;
    for (let j = first; j < size; j++) total += cells[i * size + j] * normal(j);
    work[i] = total / scale;
    overlap += (work[i] * normal(i)) / (2 * scale);
  }
  for (let i = first; i < size; i++) work[i] -= overlap * normal(i);
  for (let i = first; i < size; i++) {
    for (let j = first; j < size; j++) cells[i * size + j] -= normal(i) * work[j] + work[i] * normal(j);
  }
  cells[column * size + first] = -length;
}

/** A bound is above every eigenvalue of a tridiagonal matrix when the bound less the matrix has only positive pivots. */
function exceedsAll(cells: Float64Array, size: number, bound: number): boolean {
  let pivot = bound - cells[0];
  for (let i = 1; i < size && pivot > 0; i++) {
    pivot = bound - cells[i * size + i] - cells[(i - 1) * size + i] ** 2 / pivot;
  }
  return pivot > 0;
}

/**
 * The largest eigenvalue of a small symmetric matrix, given row by row, which it overwrites. It is asked for at every
 * bar, where a full decomposition would spend most of its time on vectors that nobody reads.
 */
export function largestEigenvalue(cells: Float64Array, size: number): number {
  let squares = 0;
  for (let i = 0; i < size * size; i++) squares += cells[i] ** 2;
  const work = new Float64Array(size);
  for (let column = 0; column < size - 2; column++) reflect(cells, size, column, work);

  let high = Math.sqrt(squares);
  let low = -high;
  for (let i = 0; i < HALVINGS; i++) {
    const middle = (low + high) / 2;
    if (exceedsAll(cells, size, middle)) high = middle;
    else low = middle;
  }
  return high;
}
