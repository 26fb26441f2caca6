import { totalmem } from 'node:os';
import { InputError } from '../../core/input-error.ts';
import type { Market } from '../../market/market.ts';
import { bytesNeeded } from '../../study/memory-needed.ts';
import type { Study } from '../../study/schema.ts';

const gigabytes = (bytes: number) => `${(bytes / 1e9).toFixed(1)} GB`;

/** The machine's memory, or a container's share of it. TREECAST_MEMORY_GB overrides both. */
function memoryLimit(): number {
  return Number(process.env.TREECAST_MEMORY_GB) * 1e9 || Math.min(totalmem(), process.constrainedMemory() || Infinity);
}

/** Refuses, before any fit, a study that would run out of memory part of the way through. */
export function checkMemory(market: Market, study: Study, threads: number): void {
  const { rows, trees } = bytesNeeded(market, study, threads);
  if (rows + trees <= memoryLimit()) return;
  const cure =
    trees > rows
      ? 'Use fewer trees or threads, or set minLeaf or maxRows on the learner'
      : 'Use fewer stocks or features, or a later `data.from`';
  throw new InputError(
    `This study needs about ${gigabytes(rows + trees)} of memory, and there is ${gigabytes(memoryLimit())}. ${cure}; or set TREECAST_MEMORY_GB higher to try anyway.`,
  );
}
