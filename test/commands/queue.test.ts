import { spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { Redis } from 'ioredis';
import { build } from 'tsdown';
import { beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { inline } from '../../src/core/executor.ts';
import { InputError } from '../../src/core/input-error.ts';
import { range } from '../../src/core/numeric/arrays.ts';
import { Matrix } from '../../src/core/numeric/matrix.ts';
import { version } from '../../src/core/version.ts';
import { fitTask } from '../../src/learn/engine.ts';
import { pickTrainingRows } from '../../src/learn/training-set.ts';
import { queueExecutor } from '../../src/runtime/queue/executor.ts';
import { QUEUE_NAME, registerWorker } from '../../src/runtime/queue/protocol.ts';
import { RefCountedCache } from '../../src/runtime/queue/ref-counted-cache.ts';
import { Store } from '../../src/runtime/queue/store.ts';
import { noisyTable } from '../learn/noisy-table.ts';
import { treecast } from '../support/cli.ts';
import { hasProgram } from '../support/needs.ts';
import { freePort, started, startRedis, startWorker } from '../support/redis.ts';

const PASSWORD = 'p@ss/w#rd%';
const table = noisyTable(20_000, { columnCount: 20 });
const data = { x: table.x, y: Float64Array.from(table.y), classCount: 3 };
const fold = (seed, spec = { kind: 'extra-trees', trees: 3 }) => ({
  spec,
  data: pickTrainingRows(data, range(seed * 500, seed * 500 + 500)),
  seed,
});
const eventually = (check) => vi.waitFor(check, { timeout: 60_000, interval: 50 });

function inspector(url) {
  const redis = new Redis(url).on('error', () => {});
  onTestFinished(() => redis.disconnect());
  return redis;
}

async function connected(url, options) {
  const executor = await queueExecutor(url, options);
  onTestFinished(() => executor.close());
  return executor;
}

/** A client in a process of its own, which fits one model and then does `ending`. */
async function clientProcess(url, ending, env = {}) {
  const outDir = '.cache/queue-client';
  const deps = { neverBundle: ['bullmq', 'ioredis'] };
  await build({ config: false, entry: 'src/runtime/queue/public.ts', outDir, deps, dts: false, logLevel: 'error' });
  const script = `
    import { extraTrees, Matrix } from './dist/index.js';
    import { queueExecutor } from './${outDir}/public.mjs';
    const executor = await queueExecutor(process.argv[1]);
    const x = Matrix.fromRowMajor(new Float32Array(40000).map((_, i) => i), 40);
    const model = await extraTrees({ trees: 1 }).fit(x, new Uint8Array(1000).fill(1, 500), { executor });
    console.log('last class', (await model.predict(x)).at(-1));
    ${ending}`;
  const child = spawn(process.execPath, ['--input-type=module', '-e', script, url], {
    env: { ...process.env, ...env },
  });
  return started(child, 'last class 1');
}

test.each([
  'host:6379',
  'http://:secret@host',
  'redis://:secret/x@host',
  'redis://a:12#secret@host',
  'redis://:secret%@h',
])('the malformed URL %s is refused without being quoted', async (url) => {
  const error = await queueExecutor(url).catch((thrown) => thrown);
  expect(error.message).toContain('must look like redis://');
  expect(error.message).not.toContain('secret');
});

test('an unreachable queue is named, without its password, by a client and by a worker', async () => {
  const port = await freePort();
  const url = `redis://:secret@127.0.0.1:${port}`;
  await expect(queueExecutor(url)).rejects.toThrow(`Cannot reach the queue at redis://127.0.0.1:${port}`);
  const { status, stderr } = await treecast(['worker'], { env: { TREECAST_QUEUE: url, TREECAST_DEBUG: '1' } });
  expect(status).toBe(1);
  expect(stderr).toContain('Cannot reach the queue');
  expect(stderr).not.toContain('secret');
});

test('spare arrays are dropped oldest first, and never while a job holds them', async () => {
  const dropped = [];
  const cache = new RefCountedCache((name) => dropped.push(name));
  const hold = (name) => cache.acquire(name, 2 ** 30, async () => name);
  await Promise.all(['matrix', 'matrix', 'a', 'b', 'c'].map(hold));
  for (const name of ['matrix', 'a', 'b', 'c']) cache.release(name);
  await eventually(() => expect(dropped).toEqual(['a']));
});

describe.runIf(hasProgram('redis-server'))('a queue with a password and one worker', () => {
  let url: string;
  beforeAll(async () => {
    ({ url } = await startRedis({ password: PASSWORD }));
    await startWorker(url);
  });

  test('the shared matrix travels once, results equal local ones, and closing leaves no data', async () => {
    const redis = inspector(url);
    const executor = await connected(url);
    expect(executor).toMatchObject({ slots: 1, sharesMemory: false });
    await redis.config('RESETSTAT');
    for (const round of [[0, 1, 2], [3], [4, 5]]) {
      const runOn = (where) => Promise.all(round.map((seed) => where.run(fitTask, fold(seed))));
      expect(await runOn(executor)).toEqual(await runOn(inline));
    }
    const stats = await redis.info('stats');
    for (const way of ['input', 'output']) {
      const copies = stats.match(`total_net_${way}_bytes:(\\d+)`)[1] / table.x.values.byteLength;
      expect(Math.floor(copies)).toBe(1);
    }
    const [store] = await redis.keys('treecast:data:*');
    expect(await redis.hlen(store)).toBe(2);
    expect(await redis.ttl(store)).toBeGreaterThan(0);
    await executor.close();
    expect(await redis.keys('treecast:data:*')).toEqual([]);
    await expect(executor.run(fitTask, fold(0))).rejects.toThrow('closed');
  });

  test('an array that is changed between jobs is sent again', async () => {
    const executor = await connected(url);
    const input = fold(0);
    input.data.x = Matrix.dense(input.data.x);
    await executor.run(fitTask, input);
    input.data.x.values.reverse();
    expect(await executor.run(fitTask, input)).toEqual(await inline.run(fitTask, input));
  });

  test('data of many pieces, in large arrays and small, comes back whole', async () => {
    const store = new Store(inspector(url), 'pieces');
    const arrays = [range(0, 2_500_000), ...Array.from({ length: 300 }, (_, i) => range(i, 4000))];
    const digest = (all) => all.reduce((hash, array) => hash.update(array), createHash('sha1')).digest('hex');
    expect(digest(await store.get(await store.put('a', arrays)))).toBe(digest(arrays));
    await store.clear();
  });

  test('bad input stays bad input, and only known tasks run', async () => {
    const executor = await connected(url);
    await expect(executor.run(fitTask, fold(0, { kind: 'nonsense' }))).rejects.toThrow(InputError);
    await expect(executor.run({ name: 'other' }, {})).rejects.toThrow('No task is called "other"');
  });

  test('aborting rejects the jobs, and frees the worker for the next client', async () => {
    const redis = inspector(url);
    const stop = new AbortController();
    const executor = await connected(url, { signal: stop.signal });
    const endless = { spec: { kind: 'extra-trees', trees: 10_000 }, data, seed: 1 };
    const jobs = Promise.allSettled([executor.run(fitTask, endless), executor.run(fitTask, endless)]);
    await eventually(async () => expect(await redis.llen(`treecast:${QUEUE_NAME}:active`)).toBe(1));
    stop.abort();
    expect((await jobs).map(({ reason }) => reason.name)).toEqual(['AbortError', 'AbortError']);
    expect((await (await connected(url)).run(fitTask, fold(0))).classCount).toBe(3);
  });

  test('the data of a client that is killed is removed', async () => {
    const redis = inspector(url);
    const client = await clientProcess(url, '');
    expect(await redis.keys('treecast:data:*')).toHaveLength(1);
    client.kill('SIGKILL');
    await eventually(async () => expect(await redis.keys('treecast:data:*')).toEqual([]));
  });

  test.each(['', ':secret@'])('the credentials "%s" are called wrong', async (credentials) => {
    const wrong = url.replace(/\/\/.*@/, `//${credentials}`);
    await expect(queueExecutor(wrong)).rejects.toThrow(/^The queue at redis:\/\/127.0.0.1:\d+ needs another password/);
  });
});

describe.runIf(hasProgram('redis-server'))('a queue in trouble', () => {
  test('with one of two workers killed midway, the results equal the local ones', async () => {
    const { url } = await startRedis();
    const redis = inspector(url);
    const doomed = await startWorker(url);
    const executor = await connected(url);
    const inputs = [0, 1, 2, 3, 4, 5].map((seed) => fold(seed, { kind: 'extra-trees', trees: 20 }));
    const results = Promise.all(inputs.map((input) => executor.run(fitTask, input)));
    // The worker is frozen for each look, so it certainly holds a job when it dies.
    await eventually(async () => {
      doomed.child.kill('SIGSTOP');
      const active = await redis.llen(`treecast:${QUEUE_NAME}:active`);
      doomed.child.kill(active === 1 ? 'SIGKILL' : 'SIGCONT');
      expect(active).toBe(1);
    });
    await startWorker(url);
    expect(await results).toEqual(await Promise.all(inputs.map((input) => inline.run(fitTask, input))));
  });

  test('a client and a worker outlast a server that closes idle connections', async () => {
    const { url } = await startRedis({ timeout: 1 });
    await startWorker(url);
    const executor = await connected(url);
    // A long computation, during which this process sends nothing.
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2500);
    expect(await executor.run(fitTask, fold(0))).toEqual(await inline.run(fitTask, fold(0)));
    await inspector(url).client('KILL', 'TYPE', 'normal');
    expect(await executor.run(fitTask, fold(1))).toEqual(await inline.run(fitTask, fold(1)));
  });

  test('no workers, or only those of another version, is said plainly', async () => {
    const { url } = await startRedis();
    await expect(queueExecutor(url, { patienceSeconds: 0 })).rejects.toThrow(`No worker is on the queue at ${url}`);
    await registerWorker(inspector(url), { id: 'old', version: '0.0.1', threads: 4 });
    await expect(queueExecutor(url, { patienceSeconds: 0 })).rejects.toThrow(`treecast 0.0.1, but this is ${version}`);
  });

  test('jobs fail when Redis or the last worker goes; a worker outlasts a restart and stops cleanly', async () => {
    const { url, port, child } = await startRedis();
    const worker = await startWorker(url);
    const before = await connected(url);
    child.kill('SIGKILL');
    await expect(before.run(fitTask, fold(0))).rejects.toThrow(`Lost the queue at ${url}`);

    await startRedis({ port });
    await (await connected(url)).run(fitTask, fold(0));
    const after = await connected(url, { patienceSeconds: 0 });
    worker.child.kill('SIGINT');
    expect((await worker.finished).status).toBe(0);
    await expect(after.run(fitTask, fold(0))).rejects.toThrow('No worker');
  });

  test.runIf(hasProgram('openssl'))('TLS works with a trusted certificate, and only with one', async () => {
    const { url, certificate } = await startRedis({ tls: true, password: 'secret' });
    await expect(queueExecutor(url)).rejects.toThrow('NODE_EXTRA_CA_CERTS');
    await expect(queueExecutor(url.replace('rediss', 'redis'))).rejects.toThrow('rediss://');
    const env = { NODE_EXTRA_CA_CERTS: certificate };
    const worker = await startWorker(url, env);
    const client = await clientProcess(url, 'await executor.close();', env);
    await eventually(() => expect(client.exitCode).toBe(0));
    worker.child.kill('SIGTERM');
    expect((await worker.finished).stderr).not.toContain('secret');
  });
});
