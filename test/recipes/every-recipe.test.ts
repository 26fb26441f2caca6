import fc from 'fast-check';
import { beforeAll, describe, expect, test } from 'vitest';
import { Random } from '../../src/core/numeric/random.ts';
import { parseIsoTime } from '../../src/core/time.ts';
import { buildMarket } from '../../src/market/build-market.ts';
import { simulatePrices } from '../../src/market/simulate.ts';
import { recipes } from '../../src/recipes/registry.ts';
import { runRecipe } from '../../src/recipes/run-recipe.ts';
import { runStudy } from '../../src/study/run-study.ts';
import { parseStudy } from '../../src/study/schema.ts';
import { hastyOptions, pricesFor } from './recipe-cases.ts';

/** Another future: from the bar after `date`, prices and volumes wander away from what they were. */
function withOtherFuture(history, date, random) {
  let level = 1;
  const factors = history.time.map((time) => {
    if (time > parseIsoTime(date)) level *= Math.exp(0.02 * random.normal());
    return level;
  });
  const columns = ['open', 'high', 'low', 'close', 'adjClose', 'volume'].filter((name) => history[name]);
  const moved = columns.map((name) => [name, history[name].map((value, bar) => value * factors[bar])]);
  return { ...history, ...Object.fromEntries(moved) };
}

describe.each(recipes)('$name', { timeout: 120_000 }, (recipe) => {
  const histories = pricesFor(recipe.name);
  const run = (prices) => runRecipe(recipe.name, { histories: prices }, { set: hastyOptions(recipe) });
  let result: Awaited<ReturnType<typeof run>>;
  beforeAll(async () => {
    result = await run(histories);
  }, 120_000);

  test('as tradable, later prices change no earlier forecast', async () => {
    const dates = [...new Set(result.forecasts.map(({ date }) => date))].sort().slice(0, -10);
    const property = fc.asyncProperty(fc.nat(dates.length - 1), fc.nat(), async (cut, seed) => {
      const random = new Random(seed);
      const other = await run(histories.map((history) => withOtherFuture(history, dates[cut], random)));
      const earlier = ({ forecasts }) => forecasts.filter(({ date }) => date <= dates[cut]);
      expect(earlier(other)).toEqual(earlier(result));
      expect(other.figures).not.toEqual(result.figures);
    });
    await fc.assert(property, { seed: 8, numRuns: 2, endOnFailure: true, examples: [[0, 1]] });
  });

  test('its first figure has both results', () => {
    const [{ asPublished, asTradable }] = result.figures;
    expect([asPublished, asTradable].every(Number.isFinite)).toBe(true);
  });

  test('every row of every table has a cell for each column', () => {
    const tables = result.document.sections.flatMap(({ blocks }) => blocks).filter(({ kind }) => kind === 'table');
    for (const { rows, columns } of tables) for (const row of rows) expect(row).toHaveLength(columns.length);
  });

  test('its tradable study runs on its own, without a leak, and gives signals', async () => {
    const { stocks = histories, series } = result.studyPrices ?? {};
    const { adjust, from, to, exchanges } = parseStudy(result.study).data;
    const { summary } = await runStudy(buildMarket(stocks, { adjust, from, to, exchanges }, { series }), result.study);
    expect(summary.leaks).toEqual([]);
    expect(summary.signals.length).toBeGreaterThan(0);
  });

  test('too few prices are refused with what it needs', async () => {
    await expect(run(simulatePrices({ stocks: 1, bars: 20 }))).rejects.toThrow(`${recipe.name} needs ${recipe.needs}.`);
  });
});
