// Lets `npm start` and `npm test` work on a fresh clone, and never run a stale build.
import { execSync } from 'node:child_process';
import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';

const changedAt = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
const sources = [
  'package.json',
  'tsdown.config.ts',
  ...readdirSync('src', { recursive: true }).map((f) => join('src', f)),
];

const isStale = sources.some((path) => changedAt(path) > changedAt('dist/cli.js'));
if (isStale || !existsSync('node_modules/tsdown')) execSync('npm run --silent build', { stdio: 'inherit' });
