import { defineConfig } from 'vitest/config';

export default defineConfig({
  // Threads run the built worker, so the source is tested without them.
  resolve: { alias: { '#threads': '/src/core/no-threads.ts' } },
  test: { include: ['test/**/*.test.ts'], testTimeout: 120_000, hookTimeout: 120_000 },
});
