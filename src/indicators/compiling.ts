// Two habits of the JavaScript engine would halve a formula's speed. These work around them, and change no result.

const REHEARSAL_BARS = 128;

/**
 * The engine cannot inline a proxy. Inlined into a busy caller, a formula finds the budget for inlining spent, and its
 * loop then pays for a call on every bar.
 */
export const compiledApart = <Formula extends object>(formula: Formula): Formula => new Proxy(formula, {});

/**
 * Runs a formula on a few bars before its first real call. Compiled in the middle of a first long loop, before its
 * other lines had run, it would keep that makeshift code for a thousand calls.
 */
export function rehearsed<Options, Result>(formula: (columns: readonly Float64Array[], options: Options) => Result) {
  let hasRun = false;
  return (columns: readonly Float64Array[], options: Options): Result => {
    if (!hasRun) {
      const firstBars = columns.map((column) => column.subarray(0, REHEARSAL_BARS));
      formula(firstBars, options);
      hasRun = true;
    }
    return formula(columns, options);
  };
}
