import { renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from './scratch.ts';

/** A clock for the processes that are started with its `env`, and for their children. It runs on from where it is set. */
export function standInClock(start: number) {
  const file = join(scratchFolder(), 'offset');
  const set = (moment: number) => {
    writeFileSync(`${file}.new`, String(moment - Date.now()));
    renameSync(`${file}.new`, file);
  };
  set(start);
  return { set, env: { CLOCK_FILE: file, NODE_OPTIONS: `--import ${new URL('preload-clock.mjs', import.meta.url)}` } };
}
