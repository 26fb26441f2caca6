import type { Progress, ProgressOptions } from '../core/progress.ts';

const LOG_MILLISECONDS = 10_000;

function timeLeft({ done, total }: Progress, startedAt: number): string {
  const seconds = Math.ceil(((performance.now() - startedAt) * (total - done)) / done / 1000);
  if (!Number.isFinite(seconds) || done === total) return '';
  return seconds < 120 ? `${seconds} s left` : `${Math.round(seconds / 60)} min left`;
}

/**
 * Runs `work` with a progress bar on stderr, or in a log a line now and then. It does not listen for Ctrl-C: a listener
 * would have to wait for a long calculation to end, and whatever is stored survives a kill.
 */
export async function withProgress<Value>(work: (options: ProgressOptions) => Promise<Value>): Promise<Value> {
  const { SingleBar } = await import('cli-progress');
  const bar = new SingleBar({
    format: '{bar} {percentage}%  {stage}  {left}',
    barsize: 24,
    clearOnComplete: true,
    // Otherwise it switches the terminal's wrapping off, and a kill would leave it so.
    linewrap: true,
    barCompleteChar: '█',
    barIncompleteChar: '░',
  });
  let current = { stage: '', startedAt: 0 };
  let loggedAt = performance.now();

  function onProgress(progress: Progress): void {
    const { stage, done, total } = progress;
    const isNewStage = stage !== current.stage;
    if (isNewStage) current = { stage, startedAt: performance.now() };
    const left = timeLeft(progress, current.startedAt);
    bar.update(done / total, { stage, left });
    if (isNewStage && process.stderr.isTTY) bar.render();
    if (!process.stderr.isTTY && performance.now() - loggedAt > LOG_MILLISECONDS) {
      loggedAt = performance.now();
      console.error(`${stage}: ${Math.round((100 * done) / total)}%${left && `, ${left}`}`);
    }
  }

  // As process 1 in a container, Node has no default action for a signal.
  if (process.pid === 1) process.once('SIGINT', () => process.exit(130)).once('SIGTERM', () => process.exit(143));
  bar.start(1, 0, { stage: 'Starting', left: '' });
  try {
    return await work({ onProgress });
  } finally {
    bar.stop();
  }
}
