import { execSync } from 'node:child_process';
import { existsSync } from 'node:fs';

// `npm start`, `npm test` and `npm pack` all come here, on a fresh clone too. Scripts are off, since `prepare` would
// build twice. The last two flags undo those that npm hands down from `npm pack --dry-run` and `npm install -g .`.
const INSTALL = 'npm ci --include=dev --ignore-scripts --no-audit --no-fund --no-dry-run --no-global';
if (!existsSync('node_modules/tsdown')) execSync(INSTALL, { stdio: ['ignore', process.stderr, process.stderr] });

// Through the API, since tsdown's own command greets everyone on Node 20 with a warning about its next release.
const { build } = await import('tsdown');
await build({ logLevel: 'warn', checks: { pluginTimings: false } });
