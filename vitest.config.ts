import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

/** A mock of a module holds only under Vitest's own loader, in a process that has not loaded that module yet. */
const MOCKING = ['test/learn/definition.test.ts'];

export default defineConfig({
  test: {
    projects: [
      {
        extends: true,
        test: {
          name: 'main',
          include: ['test/**/*.test.ts'],
          exclude: MOCKING,
          isolate: false,
          execArgv: ['--import', new URL('test/support/source-hooks.mjs', import.meta.url).href],
          // Node loads the source and the build, which keeps its threads.
          server: { deps: { external: [/\/(src|dist)\/(?!(.*\/)?test\/)/] } },
        },
      },
      {
        extends: true,
        resolve: { alias: { '#threads': '/src/core/no-threads.ts' } },
        test: { name: 'mocking', include: MOCKING },
      },
    ],
    globalSetup: ['test/support/global-setup.ts'],
    setupFiles: ['test/support/setup.ts'],
    // One more than there are cores, since many tests wait on a browser or a server.
    maxWorkers: availableParallelism() + 1,
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
