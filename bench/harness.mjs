import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join, resolve } from 'node:path';

export const threads = availableParallelism();

/** BENCH_SCALE=0.1 shrinks the inputs for a quick look; published figures use 1. */
export const scale = Number(process.env.BENCH_SCALE ?? 1);

/** BENCH_ONLY=TEXT keeps, in the cases that have several jobs, those whose titles hold that text. */
export const isWanted = (title) => title.includes(process.env.BENCH_ONLY ?? '');

export const sharedPath = (...parts) => resolve(import.meta.dirname, '../../shared', ...parts);

/** A path in the folder where cases leave inputs for their peers. */
export function workPath(name) {
  const folder = join(import.meta.dirname, '.work');
  mkdirSync(folder, { recursive: true });
  return join(folder, name);
}

// These do not all agree on versions of their dependencies, so they get an environment each.
const environments = {
  main: ['scikit-learn', 'lightgbm', 'xgboost', 'pandas-ta', 'ta-lib', 'pyarrow', 'hmmlearn'],
  onedal: ['scikit-learn-intelex', 'scikit-learn=1.7'],
  arch: ['python=3.10', 'arch-py', 'pandas'],
  vectorbt: ['vectorbt'],
  portfolio: ['cvxpy'],
};

/** An environment's Python, installed from conda-forge on first use, under BENCH_PEERS if that is set. */
export function python(environment = 'main') {
  const prefix = join(process.env.BENCH_PEERS ?? workPath('peers'), environment);
  if (!existsSync(prefix)) {
    execFileSync('micromamba', ['create', '-y', '-q', '-p', prefix, '-c', 'conda-forge', ...environments[environment]]);
  }
  return join(prefix, 'bin/python');
}

// Pinning OpenBLAS to an old kernel would slow the peers.
const { OPENBLAS_CORETYPE, OPENBLAS_L2_SIZE, ...inherited } = process.env;
export const peerEnv = { ...inherited, OMP_NUM_THREADS: String(threads) };

/** Runs `bench/peers/SCRIPT` and returns the JSON on the last line of its output. */
export function runPeer(script, args = [], environment = 'main') {
  const command = [join(import.meta.dirname, 'peers', script), ...args.map(String)];
  const output = execFileSync(python(environment), command, { env: peerEnv, encoding: 'utf8', maxBuffer: 2 ** 28 });
  return JSON.parse(output.trim().split('\n').at(-1));
}

/** The best time of `repeats` calls, in seconds, and what the last one returned. */
export async function timed(work, repeats = 1) {
  let seconds = Infinity;
  let value;
  for (let i = 0; i < repeats; i++) {
    const start = performance.now();
    value = await work();
    seconds = Math.min(seconds, (performance.now() - start) / 1000);
  }
  return { seconds, value };
}
