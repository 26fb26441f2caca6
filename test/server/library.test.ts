import { expect, test } from 'vitest';
import { serve, serveQueue } from '../../dist/index.js';
import { scratchFolder } from '../support/scratch.ts';

test('a program can start and stop the web app', async () => {
  const app = await serve({ port: 0, workspace: scratchFolder() });
  const history = await (await fetch(`${app.url}api/history`)).json();
  await app.close();
  expect(history).toEqual({ entries: [], jobs: [] });
});

test("a program's worker checks its queue's address", async () => {
  await expect(serveQueue('nonsense', { signal: AbortSignal.abort() })).rejects.toThrow(/redis:\/\//);
});
