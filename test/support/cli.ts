import { spawn } from 'node:child_process';
import { resolve } from 'node:path';

export const cliPath = resolve(import.meta.dirname, '../../dist/cli.js');

/**
 * Runs the built command, on one thread unless it asks for more, since on small prices a second only adds its start. The
 * promise has the `child` process, for tests that signal it.
 */
export function treecast(args, { cwd, env } = {}) {
  const child = spawn(process.execPath, [cliPath, ...args], {
    cwd,
    env: { ...process.env, NO_COLOR: '1', TREECAST_THREADS: '1', ...env },
  });
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) {
    child[name].setEncoding('utf8').on('data', (text) => {
      output[name] += text;
    });
  }
  const finished = new Promise((done) => child.on('close', (status) => done({ status, ...output })));
  return Object.assign(finished, { child });
}
