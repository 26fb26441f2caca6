import { readFileSync } from 'node:fs';
import { totalmem } from 'node:os';
import { dirname, join } from 'node:path';
import { InputError } from '../../core/input-error.ts';
import type { ProgressOptions } from '../../core/progress.ts';
import { hasComments, readConfig } from '../../io/config-file.ts';
import { readText } from '../../io/files.ts';
import type { Output } from '../../io/own-files.ts';
import type { Market, Stock } from '../../market/market.ts';
import { defaultThreads } from '../../runtime/threads.ts';
import { type Idea, parseIdea } from '../../study/idea.ts';
import { bytesNeeded, runsInBlocks } from '../../study/memory-needed.ts';
import { parseStudy, type Study, type StudyConfig } from '../../study/schema.ts';
import { type LoadedMarket, loadIndex, loadMarket } from './load-market.ts';
import { locateInputs } from './study-paths.ts';

/** The study in a YAML or JSON file. Its paths count from the file's own folder. */
export async function readStudy(path: string): Promise<Study> {
  return locateInputs(parseStudy(await readConfig(path), path), dirname(path)).study;
}

/** The same for a backtest, which may also have a rule or a file to trade. */
export async function readIdea(path: string): Promise<Idea> {
  return locateInputs(parseIdea(await readConfig(path), path), dirname(path)).study;
}

/** An edited study.yaml that is itself the study to run loses nothing by being rewritten, unless it has comments. */
export async function rerunnableOutput(output: Output, study: Study, read: typeof readStudy): Promise<Output> {
  const path = join(output.folder, 'study.yaml');
  const [text, saved] = await Promise.all([readText(path), read(path)]).catch(() => []);
  const isRerun = text !== undefined && !hasComments(text) && JSON.stringify(saved) === JSON.stringify(study);
  const keepsEdits = (name: string) => isRerun && name === 'study.yaml' && readFileSync(path, 'utf8') === text;
  return { ...output, keepsEdits };
}

/** Lays `changes` over a config: sections are merged key by key, and what is undefined changes nothing. */
export function overlay<Config extends StudyConfig>(config: Config, changes: Config): Config {
  const merged: Record<string, unknown> = { ...(config as object) };
  for (const [key, change] of Object.entries(changes)) {
    const isSection = ['data', 'label', 'trading', 'validation', 'signal'].includes(key);
    if (change !== undefined) merged[key] = isSection ? { ...(merged[key] as object), ...(change as object) } : change;
  }
  return merged as Config;
}

/** A study's prices, and those of its index. A search or an audit holds every feature; a single run may not need to. */
export async function loadStudyPrices(
  study: Study,
  { threads, onProgress, signal }: ProgressOptions & { threads?: number },
  isSingleRun = false,
): Promise<{ market: LoadedMarket; index?: Stock }> {
  const market = await loadMarket(study.prices, { ...study.data, threads, onProgress, signal });
  checkMemory(market, study, threads ?? defaultThreads(), isSingleRun && runsInBlocks(market, study));
  const { benchmark } = study.trading;
  return { market, index: benchmark ? await loadIndex(benchmark, market, { ...study.data, signal }) : undefined };
}

const gigabytes = (bytes: number) => `${(bytes / 1e9).toFixed(1)} GB`;

/** The machine's memory, or a container's share of it. TREECAST_MEMORY_GB overrides both. */
function memoryLimit(): number {
  return Number(process.env.TREECAST_MEMORY_GB) * 1e9 || Math.min(totalmem(), process.constrainedMemory() || Infinity);
}

/** Refuses, before any fit, a study that would run out of memory part of the way through. */
function checkMemory(market: Market, study: Study, threads: number, inBlocks: boolean): void {
  const { rows, trees } = bytesNeeded(market, study, threads, inBlocks);
  if (rows + trees <= memoryLimit()) return;
  const cure =
    trees > rows
      ? 'Use fewer trees or threads, or set minLeaf or maxRows on the learner'
      : 'Use fewer stocks or features, or a later `data.from`';
  throw new InputError(
    `This study needs about ${gigabytes(rows + trees)} of memory, and there is ${gigabytes(memoryLimit())}. ${cure}; or set TREECAST_MEMORY_GB higher to try anyway.`,
  );
}
