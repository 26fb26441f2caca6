import { defineConfig } from 'vitest/config';

export default defineConfig({
  // Threads run the built worker, so the source is tested without them.
  resolve: { alias: { '#threads': '/src/core/no-threads.ts' } },
  test: {
    include: ['test/**/*.test.ts'],
    // Node loads the build as it stands, threads included, which is also quicker than transforming it.
    server: { deps: { external: [/\/dist\//] } },
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
