// Each command with its defaults, from the start of its process to the end, on simulated prices.
import { execFileSync } from 'node:child_process';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scale, timed, workPath } from '../harness.mjs';
import { simulatedFiles } from '../simulated-files.mjs';

const cli = join(import.meta.dirname, '../../dist/cli.js');
const out = (name) => workPath(`commands/${name}`);

const holdings = workPath('holdings.csv');

const commandsOn = (prices) => [
  ['inspect', prices],
  ['features', prices],
  ['run', prices, '--out', out('run')],
  ['signals', out('run')],
  ['track', out('run')],
  ['export', out('run'), '--onnx', out('model.onnx')],
  ['backtest', '--signals', out('run/predictions.csv'), prices],
  ['backtest', '--rule', 'close > sma(close, 50)', prices],
  ['backtest', '--sweep', 'n=10..200:10', '--rule', 'close > sma(close, n)', prices, '--out', out('sweep')],
  ['backtest', '--strategy', 'portfolio', prices],
  ['risk', prices, '--holdings', holdings],
  ...['audit', 'compare', 'tune', 'select'].map((command) => [command, prices, '--out', out(command)]),
  ['replicate', 'cart-rules', prices, '--out', out('replicate')],
];

const secondsOf = async (args, repeats) =>
  (await timed(() => execFileSync(process.execPath, [cli, ...args], { stdio: 'ignore' }), repeats)).seconds;

export default async function* commands() {
  writeFileSync(holdings, 'symbol,shares\nSIM0001,10\n');
  yield { work: 'treecast --help', ours: await secondsOf(['--help'], 5) };
  yield { work: 'treecast demo', ours: await secondsOf(['demo', '--out', out('demo')]) };
  for (const stocks of [1, 500]) {
    // A search would resume from the trials that an earlier bench stored.
    rmSync(out(''), { recursive: true, force: true });
    for (const args of commandsOn(simulatedFiles({ stocks, bars: Math.round(2520 * scale), seed: 7 }))) {
      const work = `treecast ${args.slice(0, args[0] === 'backtest' ? 2 : 1).join(' ')}, ${stocks} × 10 years`;
      yield { work, ours: await secondsOf(args) };
    }
  }
}
