import { join } from 'node:path';
import { expect, test } from 'vitest';
import { memoryError } from '../../src/runtime/thread-pool.ts';
import { scratchFolder } from '../support/scratch.ts';
import { command, config, filesIn, prices, TUNE, threadFault, workspaceWithRun } from './support.ts';

const RUN = ['run', '--config', config, '--out', 'out', '--threads', '2'];
const DIED = /^A worker thread died \(worker exited with code: 7\)[^\n]*\n$/;

// Every other task hangs, so a command that waited for them would never end.
test.each([
  ['a thread that dies ends a run', 'exit', RUN, 1, DIED],
  ['a thread that runs out of memory ends a run', 'heap', RUN, 1, /^A worker thread ran out of memory[^\n]*\n$/],
  ['a thread that cannot start ends a run', 'start', RUN, 1, /^A worker thread died \(no thread can start\)[^\n]*\n$/],
  ['an error in one fold ends a run', 'badInput', RUN, 2, /^This fold is bad\.\n$/],
  ['a thread that dies ends a search', 'exit', [...TUNE, '--threads', '2'], 1, DIED],
  ['a thread that dies ends a refit', 'exit', ['signals', 'out', prices, '--refit', '--threads', '1'], 1, DIED],
])('%s at once, with its cause, and the earlier run stays', async (_, THREAD_FAULT, args, status, message) => {
  const { cwd, out } = await workspaceWithRun();
  const earlier = filesIn(out);
  const env = threadFault({ THREAD_FAULT, OTHERS_HANG: '1' });
  const ended = await command(args, { cwd, env });
  expect(ended).toEqual({ status, stdout: '', stderr: expect.stringMatching(message) });
  expect(filesIn(out)).toEqual(earlier);
});

test('a comparison lists the learner whose only thread died, and a new thread fits the rest', async () => {
  const cwd = scratchFolder();
  const args = ['compare', '--config', config, '--learners', 'naive-bayes,extra-trees', '--folds', '1', '--out', 'out'];
  const ended = await command([...args, '--threads', '1'], { cwd, env: threadFault({ THREAD_FAULT: 'exit' }) });
  expect(ended.status, ended.stderr).toBe(0);
  expect(JSON.parse(filesIn(join(cwd, 'out'))['search.json'])).toMatchObject({
    leaderboard: { length: 2 },
    failures: [{ message: expect.stringContaining('A worker thread died') }],
  });
});

test('an array that cannot be had is called a lack of memory', async () => {
  const refusal = await (async () => new SharedArrayBuffer(2 ** 52))().catch(memoryError);
  expect(refusal.message).toMatch(/^There is not enough memory/);
});
