/** Adjusted shares as a broker counts them, to a hundred-millionth, so that whole numbers stay whole. */
export function asQuoted(shares: number, quotedPerShare: number): number {
  return Math.round(shares * quotedPerShare * 1e8) / 1e8;
}
