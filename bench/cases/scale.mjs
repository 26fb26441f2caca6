// The main job through the command line, on simulated markets. The largest takes minutes and 5 GB of disk.
import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { isWanted, scale, timed, workPath } from '../harness.mjs';
import { simulatedFiles } from '../simulated-files.mjs';

const YEARS_20 = 20 * 252;
const sizes = [
  ['120 stocks for 20 years', { stocks: 120, bars: YEARS_20 }],
  ['1,200 stocks for 20 years', { stocks: 1200, bars: YEARS_20 }],
  ['5,000 stocks for 20 years', { stocks: 5000, bars: YEARS_20 }],
  ['two million minute bars', { stocks: 1, bars: 2_000_000, minutes: 1, volatility: 0.0005 }],
];

const cli = join(import.meta.dirname, '../../dist/cli.js');
const reportPeak = pathToFileURL(join(import.meta.dirname, '../report-peak.mjs')).href;

export default async function* mainJobAtScale() {
  for (const [title, simulation] of sizes.filter(([title]) => isWanted(title))) {
    const prices = simulatedFiles({ ...simulation, bars: Math.round(simulation.bars * scale) });
    const command = ['--import', reportPeak, cli, 'run', prices, '--out', workPath('scale/run')];
    const { seconds, value } = await timed(() =>
      execFileSync(process.execPath, command, { encoding: 'utf8', stdio: 'pipe' }),
    );
    for (const folder of [prices, workPath('scale')]) rmSync(folder, { recursive: true });
    yield { work: `The main job, ${title}`, ours: seconds, check: value.trim().split('\n').at(-1) };
  }
}
