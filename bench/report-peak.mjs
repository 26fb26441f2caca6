// Preloaded into a command, so that its last line is its peak memory.
import { isMainThread } from 'node:worker_threads';

if (isMainThread)
  process.on('exit', () => console.log(`peak ${(process.resourceUsage().maxRSS * 1024e-9).toFixed(2)} GB`));
