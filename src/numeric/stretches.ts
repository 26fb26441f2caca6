/** The positions below `length` in `count` stretches of nearly one size, or fewer if some would be empty. */
export function stretches(length: number, count: number): { start: number; end: number }[] {
  const partCount = Math.min(length, count);
  const edge = (part: number) => Math.floor((part * length) / partCount);
  return Array.from({ length: partCount }, (_, part) => ({ start: edge(part), end: edge(part + 1) }));
}

export function joined(parts: readonly Float64Array[]): Float64Array {
  const whole = new Float64Array(parts.reduce((length, part) => length + part.length, 0));
  let filled = 0;
  for (const part of parts) {
    whole.set(part, filled);
    filled += part.length;
  }
  return whole;
}
