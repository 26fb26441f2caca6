import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { signalsFrom } from '../../src/backtest/signal-rows.ts';
import { readSignals } from '../../src/io/signals-file.ts';
import { marketOf } from '../backtest/support.ts';
import { scratchFolder } from '../support/scratch.ts';

// Thursday, Friday, Monday and Tuesday.
const DATES = ['2024-01-04', '2024-01-05', '2024-01-08', '2024-01-09'];
const daily = marketOf({ '-X': [1, 1, 1, 1], AAPL: [1, 1, 1, 1], NEW: [null, null, 1, 1] }, {}, DATES);

async function read(lines, market = daily, options = {}) {
  const path = join(scratchFolder(), 'signals.csv');
  writeFileSync(path, `${lines.join('\n')}\n`);
  const { signals, warnings } = await readSignals(path, market, options);
  const rows = Array.from(signals.day, (day, i) => [day, market.stocks[signals.stock[i]].symbol, signals.signal[i]]);
  return { rows, signals, warnings };
}

const HEAD = 'date,symbol,signal';

test('rows come in any order and any letter case, as words or as numbers', async () => {
  const { rows, warnings } = await read([
    'Ticker;Date;Action',
    'aapl;2024-01-08; SELL',
    'AAPL;2024-01-04;Buy',
    "'-X;2024-01-08;-1.0",
    'NEW;2024-01-09;',
  ]);
  expect(rows).toEqual([
    [0, 'AAPL', 1],
    [2, '-X', -1],
    [2, 'AAPL', -1],
    [3, 'NEW', 0],
  ]);
  expect(warnings).toEqual([]);
});

test("a run's predictions.csv brings its scores and probabilities", async () => {
  const { signals } = await read([
    'date,symbol,p_sell,p_hold,p_buy,score,signal',
    '2024-01-04,AAPL,0.1,0.3,0.6,-1e-7,hold',
  ]);
  expect([...signals.probabilities, ...signals.score]).toEqual([0.1, 0.3, 0.6, -1e-7]);
});

test('one stock needs no symbol, and a ranking needs no signal', async () => {
  const { rows } = await read(['date,score', '2024-01-05,3'], marketOf({ A: [1, 1] }, {}, DATES), {
    needsCalls: false,
  });
  expect(rows).toEqual([[1, 'A', 0]]);
});

test('signals without prices are left out, and named', async () => {
  const lines = ['2024-01-04,AAPL,buy', '2024-01-04,MSFT,buy', '2024-01-05,NEW,buy', '2024-01-10,AAPL,sell'];
  const { rows, warnings } = await read([HEAD, ...lines]);
  expect(rows).toEqual([[0, 'AAPL', 1]]);
  expect(warnings).toEqual([expect.stringContaining('MSFT'), expect.stringMatching(/line 4: 2024-01-05.*1 more/)]);
});

test("a weekend's signal is acted on at Monday's open, and overrules Friday's", async () => {
  const { rows, warnings } = await read([HEAD, '2024-01-06,AAPL,sell', '2024-01-05,AAPL,buy', '2024-01-05,AAPL,buy']);
  expect(rows).toEqual([[1, 'AAPL', -1]]);
  expect(warnings).toEqual([expect.stringContaining('2024-01-06 is not a bar')]);
});

test('a signal is never moved to a bar that would let it trade before it was made', async () => {
  const months = marketOf({ A: [1, 1, 1] }, {}, ['2024-01-31', '2024-02-29', '2024-03-31']);
  expect((await read([HEAD, '2024-02-15,A,buy'], months)).rows).toEqual([[1, 'A', 1]]);
  const times = ['2024-01-04T15:00Z', '2024-01-05T10:00Z', '2024-01-05T15:00Z', '2024-01-08T10:00Z'];
  const hours = marketOf({ A: [1, 1, 1, 1] }, {}, times);
  expect((await read([HEAD, '2024-01-05,A,buy'], hours)).rows).toEqual([[2, 'A', 1]]);
  expect((await read([HEAD, '2024-01-05 10:01,A,buy'], hours)).rows).toEqual([[2, 'A', 1]]);
});

test.each([
  [[HEAD], 'there are no signals'],
  [[HEAD, '2024-01-04,AAPL,purchase'], 'line 2: "purchase" is not a signal'],
  [[HEAD, '2024-01-04,AAPL,2'], '"2" is not a signal'],
  [[HEAD, '2024-01-04,AAPL,buy', '2024-01-04,aapl,sell'], 'line 3: AAPL already has a different signal for 2024-01-04'],
  [[HEAD, '2024-01-04,MSFT,buy'], 'its symbols (MSFT) are not those of the prices'],
  [[HEAD, '2023-01-04,AAPL,buy'], '2024-01-04 to 2024-01-09'],
  [[HEAD, ',AAPL,buy'], 'line 2: the date is empty'],
  [[HEAD, '2024-01-04,,buy'], 'line 2: the symbol is empty'],
  [['date,signal', '2024-01-04,buy'], 'add a symbol column'],
  [['date,symbol,guess', '2024-01-04,AAPL,buy'], 'no column is called signal'],
  [[`${HEAD},p_sell,p_hold,p_buy`, '2024-01-04,AAPL,buy,10,30,60'], '10 is not a probability'],
])('%j is refused with its cause', async (lines, message) => {
  await expect(read(lines)).rejects.toThrow(message);
});

test('records from a program follow the same rules', () => {
  const { signals } = signalsFrom(daily, [
    { date: '2024-01-08', symbol: 'NEW', score: 2 },
    { date: '2024-01-04', symbol: 'AAPL', signal: 'buy' },
  ]);
  expect([[...signals.day], [...signals.signal], [...signals.score]]).toEqual([
    [0, 2],
    [1, 0],
    [NaN, 2],
  ]);
});
