import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { run } from '../../dist/index.js';
import { RANGE_NAMES } from '../../src/forecast/range/predict.ts';
import { upTo } from '../support/market.ts';
import { priceFolder } from '../support/prices.ts';
import { scratchFolder } from '../support/scratch.ts';

/** Quick to fit, and with features that depend on the whole universe. */
const QUICK = {
  learner: { kind: 'extra-trees', trees: 5, minLeaf: 20 },
  features: ['move_20', 'return_5_rank', 'own_return_20', 'beta'],
  validation: { refit: 'quarter' },
};

export const pricesTo = (histories, date, folder?) => priceFolder(upTo(histories, Date.parse(date)), folder);

export const runOn = (prices, config = {}, out = join(scratchFolder(), 'run')) =>
  run({ ...QUICK, prices, ...config }, { out, threads: 1 });

export function copyOf(folder) {
  const copy = join(scratchFolder(), 'copy');
  cpSync(folder, copy, { recursive: true });
  return copy;
}

export function setNow(moment) {
  vi.useFakeTimers({ toFake: ['Date'], now: new Date(moment) });
  onTestFinished(() => vi.useRealTimers());
}

/** What a run predicted for a date, in the shape of `forecastsOf`. */
export function predictedOn(
  { predictions: { day, stock, score, signal, probabilities, ranges }, dataset: { market } },
  date,
) {
  const rows = [...day.keys()].filter((row) => market.calendar[day[row]] === Date.parse(date));
  return Object.fromEntries(
    rows.map((row) => [
      market.stocks[stock[row]].symbol,
      [
        date,
        ['sell', 'hold', 'buy'][signal[row] + 1],
        score[row],
        ...probabilities.subarray(3 * row, 3 * row + 3),
        ...RANGE_NAMES.map((name) => ranges[name][row]),
      ],
    ]),
  );
}

export const forecastsOf = ({ signals }) =>
  Object.fromEntries(
    signals.map(({ symbol, date, signal, score, pSell, pHold, pBuy, ...range }) => [
      symbol,
      [date, signal, score, pSell, pHold, pBuy, ...RANGE_NAMES.map((name) => range[name])],
    ]),
  );

export const kindsOf = ({ problems }) => problems.map(({ kind }) => kind);
