import { fileURLToPath } from 'node:url';
import { DEFAULT_WORKSPACE, datedFolder } from '../io/output-folder.ts';
import { type Run, type RunOptions, run } from './run.ts';

/** The S&P 500 index from 2000 to 2020, which the build copies beside this code. */
export const demoPrices = fileURLToPath(new URL('./demo/SP500.csv', import.meta.url));

/** The main job on the bundled prices, offline. */
export function demo(options: RunOptions = {}): Promise<Run> {
  return run({ prices: demoPrices }, { ...options, out: options.out ?? datedFolder(DEFAULT_WORKSPACE, 'demo-') });
}
