// Test files share their process and its loaded modules, so each must leave both as it found them.
import { afterAll, vi } from 'vitest';
import { killStarted } from './redis.ts';

afterAll(() => {
  killStarted();
  vi.useRealTimers();
  vi.unstubAllEnvs();
});
