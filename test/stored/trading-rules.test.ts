import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { backtestFile, readStudy, signals } from '../../dist/index.js';
import { parseStudy } from '../../src/study/schema.ts';

const set = join(import.meta.dirname, 'fixtures', 'v1');
const folder = join(set, 'run');

test('a study of format 1 trades its forecasts as it did', async () => {
  const { prices, data, trading } = await readStudy(join(folder, 'study.yaml'));
  const { performance } = await backtestFile(prices, join(folder, 'predictions.csv'), { data, trading });
  const { run } = JSON.parse(readFileSync(join(set, 'expected.json'), 'utf8'));
  expect(performance.finalEquity).toBeCloseTo(run.finalEquity, 6);
});

test('its daily orders have no limit on volume', async () => {
  const holdings = { cash: 0, shares: { SIM0001: 1e9, SIM0002: 1e9 } };
  const { account } = await signals(folder, { data: { to: '2001-05-31' }, log: false, holdings, force: true });
  expect(account.orders.length).toBeGreaterThan(0);
  expect(account.orders).toEqual(account.wanted);
});

test('it is saved again with its rules written out, and a study with no format gets the defaults', () => {
  const upgraded = parseStudy({ format: 1 });
  expect(upgraded).toMatchObject({ format: 2, trading: { costBps: 10, maxUsualVolumeShare: 'none' } });
  expect(parseStudy(upgraded)).toEqual(upgraded);
  const { trading } = parseStudy(parseStudy({}));
  expect([trading.costBps, trading.maxUsualVolumeShare]).toEqual([undefined, undefined]);
});
