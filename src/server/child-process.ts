import { fork } from 'node:child_process';
import { join } from 'node:path';
import { InputError } from '../core/input-error.ts';
import type { ProgressOptions } from '../core/progress.ts';
import type { Message, Tasks } from './job-process.ts';
import { withFileNames } from './uploads.ts';

/** Runs a task in a child process, so that the server stays quick, can stop it at once, and outlives its crash. */
export function runInChildProcess<Name extends keyof Tasks>(
  workspace: string,
  name: Name,
  input: Parameters<Tasks[Name]>[0],
  { onProgress, signal }: ProgressOptions = {},
): Promise<Awaited<ReturnType<Tasks[Name]>>> {
  const env = { ...process.env, TREECAST_CACHE: process.env.TREECAST_CACHE || join(workspace, '.cache') };
  const child = fork(new URL('./job.js', import.meta.url), { cwd: workspace, env, execArgv: [], signal });
  return new Promise((resolve, reject) => {
    child.on('message', (message: Message) => {
      if ('progress' in message) onProgress?.(message.progress);
      else if ('result' in message) resolve(message.result as never);
      else reject(new (message.isInputError ? InputError : Error)(withFileNames(message.error, workspace)));
    });
    // An abort also raises 'error'. That case is left to 'close', which waits until the process has exited.
    child.on('error', (error) => child.pid === undefined && reject(error));
    child.once('close', (status, killer) => {
      const cause = killer ?? `exit status ${status}`;
      reject(
        new Error(`The work stopped unexpectedly (${cause}), perhaps for want of memory. Try fewer stocks or years.`),
      );
    });
    child.send({ name, input });
  });
}
