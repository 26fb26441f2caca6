// These files were stored by earlier builds. If a test here fails, mend or migrate: never change a fixture.
import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { readPrices, readRunRecord, readStudy, run, signals } from '../../dist/index.js';
import { readSignalLog } from '../../src/io/results/signal-log.ts';
import { unpackBars } from '../../src/report/run/chart-data.ts';
import { listResults, readStockChart, viewDocument, viewRun } from '../../src/server/results/results.ts';
import { scratchFolder } from '../support/scratch.ts';
import { modelOutputs, signalsOn, trackedSignals } from './results.mjs';

const fixtures = join(import.meta.dirname, 'fixtures');

/** The last digits of `Math.exp` and its kin differ between engines. */
const nearly = (expected) =>
  JSON.parse(JSON.stringify(expected), (_, value) => (typeof value === 'number' ? expect.closeTo(value, 9) : value));

describe.each(readdirSync(fixtures))('what was stored as %s', (name) => {
  const set = join(fixtures, name);
  const expected = JSON.parse(readFileSync(join(set, 'expected.json'), 'utf8'));

  function copyOfSet() {
    const copy = scratchFolder();
    cpSync(set, copy, { recursive: true });
    return copy;
  }

  test.each(Object.keys(expected.models))('the %s model gives the same outputs', async (kind) => {
    expect(await modelOutputs(join(set, 'models', `${kind}.treecast`))).toEqual(nearly(expected.models[kind]));
  });

  test("the run's own model and its refit keep their ids and give the same signals", async () => {
    for (const [date, daily] of Object.entries(expected.daily))
      expect(await signalsOn(set, date)).toEqual(nearly(daily));
    expect(new Set(Object.values(expected.daily).map(({ model }) => model.id)).size).toBe(2);
  });

  test('the run opens with its figures and charts', async () => {
    const { trials, verdict, backtest } = await readRunRecord(join(set, 'run'));
    expect({ trials, verdict, finalEquity: backtest.finalEquity }).toEqual(expected.run);
    const { record } = await viewRun(set, 'run');
    const { symbol } = record.stocks[0];
    const { time, close } = unpackBars(JSON.parse(gunzipSync(await readStockChart(set, 'run', symbol))).bars);
    const [history] = (await readPrices(join(set, 'prices', `${symbol}.csv`))).histories;
    expect(close.at(-1)).toBeCloseTo(history.close[history.time.indexOf(time.at(-1))], 2);
  });

  test('the log is read whole, and takes new lines but no repeats', async () => {
    const copy = copyOfSet();
    const folder = join(copy, 'run');
    expect(await trackedSignals(copy)).toEqual(expected.tracked);
    expect((await signals(folder, { data: { to: Object.keys(expected.daily)[0] } })).log.added).toBe(0);
    expect((await signals(folder, { data: { to: '2001-08-01' } })).log.added).toBe(2);
    expect(await readSignalLog(folder)).toMatchObject({ batches: { length: 3 }, damagedLines: 0 });
  });

  test('the document opens, and both results are listed with no problem', async () => {
    expect((await viewDocument(set, 'search')).document.lead).toBe(expected.search.lead);
    expect((await listResults(set)).map(({ command }) => command)).toEqual(['tune', 'run']);
  });

  test.each(['run', 'search'])('the trials of the %s still count, and its study is not a new one', async (folder) => {
    const copy = copyOfSet();
    const { record } = await run(await readStudy(join(copy, folder, 'study.yaml')), {
      out: join(copy, 'again'),
      threads: 1,
    });
    // From the second set on, the run's prices and the search's are known for the same stocks, so they share a count.
    expect(record.trials).toBe(expected[name === 'v1' ? folder : 'search'].trials);
  });
});
