import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

/** A mock of a module holds only in a process that has not loaded that module yet. */
const MOCKING = ['test/learn/definition.test.ts'];

export default defineConfig({
  // Threads run the built worker, so the source is tested without them.
  resolve: { alias: { '#threads': '/src/core/no-threads.ts' } },
  test: {
    projects: [
      { extends: true, test: { name: 'main', include: ['test/**/*.test.ts'], exclude: MOCKING, isolate: false } },
      { extends: true, test: { name: 'mocking', include: MOCKING } },
    ],
    globalSetup: ['test/support/global-setup.ts'],
    setupFiles: ['test/support/setup.ts'],
    // One more than there are cores, since many tests wait on a browser or a server.
    maxWorkers: availableParallelism() + 1,
    // Node loads the build as it stands, threads included, which is also quicker than transforming it.
    server: { deps: { external: [/\/dist\//] } },
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
