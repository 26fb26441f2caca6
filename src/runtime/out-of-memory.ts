const LESS = 'Use fewer stocks, years, trees or threads';

/** In place of the engine's words for running out of memory. Undefined for any other error. */
export function memoryError(cause: NodeJS.ErrnoException): Error | undefined {
  if (cause.code === 'ERR_WORKER_OUT_OF_MEMORY')
    return new Error(`A worker thread ran out of memory. ${LESS}, or raise Node's --max-old-space-size.`, { cause });
  if (/buffer allocation failed/i.test(cause.message))
    return new Error(`There is not enough memory. ${LESS}.`, { cause });
  return undefined;
}
