import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { treecast } from '../support/cli.ts';
import { scratchFolder } from '../support/scratch.ts';

const FILES = {
  'ACME.csv': [
    'Date,Open,High,Low,Close,Volume',
    '2024-01-02,98,99,97,99,5000000',
    '2024-01-03,100,103,99,102,6000000',
    '2024-01-04,103,108,102,107,7000000',
    '2024-01-05,110,111,104,105,8000000',
  ],
  'INDEX.csv': ['Date,Close', '2024-01-02,49', '2024-01-03,50', '2024-01-04,52', '2024-01-05,51'],
  'calls.csv': ['date,symbol,signal', '2024-01-02,ACME,buy', '2024-01-04,ACME,sell'],
  'study.yaml': [
    'seed: 1',
    'trading:',
    '  cash: 1000',
    '  costBps: 50',
    '  benchmark: INDEX.csv',
    '  stops: { takeProfit: 0.05 }',
  ],
  'bare.yaml': ['cash: 1000'],
  'broken.yaml': ['trading: [1'],
};
const cwd = scratchFolder();
for (const [name, lines] of Object.entries(FILES)) writeFileSync(join(cwd, name), `${lines.join('\n')}\n`);

const run = (...flags) => treecast(['backtest', 'ACME.csv', '--signals', 'calls.csv', ...flags], { cwd });

test('--json gives the performance and the trades, and --out their files', async () => {
  const { status, stdout } = await run('--json', '--out', 'out');
  expect(status).toBe(0);
  expect(JSON.parse(stdout)).toMatchObject({
    finalEquity: expect.closeTo(109_780.22, 2),
    benchmarkReturn: expect.closeTo(0.05, 10),
    profitFactor: null,
    trades: [{ symbol: 'ACME', entryDate: '2024-01-03', entryPrice: 100, exitDate: '2024-01-05', exitPrice: 110 }],
  });
  const saved = (name) => readFileSync(join(cwd, 'out', name), 'utf8').split('\n');
  expect(saved('trades.csv')[1]).toMatch(/^ACME,long,2024-01-03,100,2024-01-05,110,999\.000/);
  expect(saved('equity.csv')[0]).toMatch(/^date,equity,.*,last_move,rebalanced$/);
  expect(saved('equity.csv')[1]).toMatch(/^2024-01-02,100000,100000,0,.*,100000$/);
});

test('flags are laid over a config file', async () => {
  const { stdout } = await run('--config', 'study.yaml', '--cost-bps', '0', '--stop-loss', '0.2');
  expect(stdout).toMatch(/ending with 1,050\.00\n.*Strategy +\+5\.00%/s);
  expect(stdout).toMatch(/Holding INDEX +\+2\.00%/);
  expect(stdout).toContain('• Trading was free');
});

test.each([
  [['--stop-loss', '5'], 'such as 0.05 for 5%'],
  [['--config', 'bare.yaml'], 'unknown option "cash"'],
  [['--config', 'broken.yaml'], 'broken.yaml is not valid YAML'],
])('%j exits with 2 and the cure', async (flags, message) => {
  expect(await run(...flags)).toMatchObject({ status: 2, stdout: '', stderr: expect.stringContaining(message) });
});
