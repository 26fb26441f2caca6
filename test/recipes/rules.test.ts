import { describe, expect, test } from 'vitest';
import { Random } from '../../src/core/numeric/random.ts';
import { DAY } from '../../src/core/time.ts';
import { simulatePrices } from '../../src/market/simulate.ts';
import { runRecipe } from '../../src/recipes/run-recipe.ts';

const [history] = simulatePrices({ stocks: 1, bars: 700 });
const blocksOf = ({ document }) => document.sections.flatMap(({ blocks }) => blocks);
const blockCalled = (result, title) => blocksOf(result).find((block) => block.title === title);

/** Prices that follow `moveAt`, each bar opening at the close before it. */
function moving(moveAt, { time } = history) {
  let price = 100;
  const close = time.map((_, bar) => {
    price *= 1 + moveAt(bar);
    return price;
  });
  const open = close.map((_, bar) => close[bar - 1] ?? 100);
  const edge = (pick) => close.map((last, bar) => pick(last, open[bar]));
  return { symbol: 'MADE', time, open, high: edge(Math.max), low: edge(Math.min), close };
}

function waves(bars) {
  const random = new Random(1);
  return moving((bar) => 0.01 * Math.sin((2 * Math.PI * bar) / bars) + 0.002 * random.normal());
}

describe('ohlc-tree', () => {
  test('finds a planted rule, and reads it out', async () => {
    const result = await runRecipe('ohlc-tree', { histories: [moving((bar) => (bar % 2 ? 0.01 : -0.01))] });
    expect(result.figures[0]).toMatchObject({ asPublished: 1, asTradable: 1 });
    expect(
      blockCalled(result, 'Its rules')
        .rows.map((row) => row.slice(0, 3))
        .sort(),
    ).toEqual([
      ['sign_previous = negative', 'sell', 1],
      ['sign_previous = positive', 'buy', 1],
    ]);
  });

  test("takes an action column: the same day's as published, and the next day's as tradable", async () => {
    const values = history.close.map((price, bar) => (price > history.close[bar - 1] ? 1 : -1));
    const extras = { ownColumns: [{ name: 'Action', time: history.time, values }] };
    const [{ asPublished, asTradable }] = (await runRecipe('ohlc-tree', { histories: [history], extras })).figures;
    expect(asPublished).toBeGreaterThan(0.99);
    expect(asTradable).toBeLessThan(0.6);
  });
});

describe('eigen-vote', () => {
  test('buys a steady rise with all four votes, once', async () => {
    const result = await runRecipe('eigen-vote', { histories: [moving(() => 0.002)] });
    expect(result.figures[0]).toMatchObject({ asPublished: 1, asTradable: 1 });
    expect(blockCalled(result, 'Purchases, as tradable').rows).toMatchObject([
      ['MADE', expect.any(String), 'still held', 0, expect.any(Number)],
    ]);
  });

  test('grades each purchase by the vote of the day before it', async () => {
    const result = await runRecipe('eigen-vote', { histories: [history] });
    const { rows } = blockCalled(result, 'Purchases, as tradable');
    for (const [, bought, , risk] of rows)
      expect(risk).toBe(1 - result.forecasts.findLast(({ date }) => date < bought).forecast);
    expect(new Set(rows.map((row) => row[3]))).toContain(0.5);
  });

  test('votes once a day on intraday bars, from the 31st day', async () => {
    const histories = simulatePrices({ stocks: 1, bars: 24 * 50, minutes: 60, volatility: 0.003 });
    const { forecasts } = await runRecipe('eigen-vote', { histories });
    expect(forecasts.map(({ date }) => date.slice(11))).toEqual(Array(20).fill('23:00:00'));
  });
});

test('genetic-stack breeds a mask that keeps a fundamental which foretells the price', {
  timeout: 60_000,
}, async () => {
  const { time, close } = history;
  // A figure counts from the bar after its date.
  const values = close.map((_, bar) => Math.sign(close[bar + 2] - close[bar + 1]) || 0);
  const extras = { ownColumns: [{ name: 'orders', time, values }] };
  const { study, figures } = await runRecipe(
    'genetic-stack',
    { histories: [history], extras },
    { set: { generations: 2 } },
  );
  expect(study.features).toContain('orders');
  expect(figures[0].asTradable).toBeGreaterThan(0.85);
});

test.each(['cart-rules', 'rough-hhmm'])('%s foresees prices that move in waves, and draws its tree', async (name) => {
  const result = await runRecipe(name, { histories: [waves(80)] });
  const [{ asTradable, baseline }] = result.figures;
  expect(asTradable).toBeGreaterThan(Math.max(0.7, baseline));
  expect(blocksOf(result).find(({ kind }) => kind === 'tree').root.children.length).toBeGreaterThan(1);
});

test.each([
  ['ohlc-tree', { ...history, open: undefined, high: undefined, low: undefined }, 'no highs and lows'],
  ['cart-rules', simulatePrices({ stocks: 1, bars: 700, minutes: 5 })[0], 'These bars are intraday'],
  ['eigen-vote', { ...history, time: history.time.map((_, bar) => (4 + 7 * bar) * DAY) }, 'These bars are weekly'],
])('%s says what is wrong with other prices', async (name, prices, cause) => {
  await expect(runRecipe(name, { histories: [prices] })).rejects.toThrow(cause);
});
