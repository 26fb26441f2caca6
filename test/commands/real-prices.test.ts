import { describe, expect, test } from 'vitest';
import { loadMarket } from '../../src/commands/inputs/load-market.ts';
import { readPrices } from '../../src/io/prices/read-prices.ts';
import { buildMarket } from '../../src/market/build-market.ts';
import { hasSharedPrices, sharedPath } from '../support/needs.ts';

const returnOn = ({ time, close }, date) => {
  const bar = time.indexOf(Date.parse(date));
  return close[bar] / close[bar - 1] - 1;
};
const format = async (name) => (await loadMarket(sharedPath('formats/files', name))).stocks[0];
const largestMove = ({ close }) => Math.max(...close.slice(1).map((price, i) => Math.abs(price / close[i] - 1)));

describe.runIf(hasSharedPrices())('real prices', () => {
  test.each(['us', 'unseen'])('%s keeps every bar and every adjusted close', async (folder) => {
    const { histories: written } = await readPrices(sharedPath('market', folder));
    const market = buildMarket(written);
    const changed = market.stocks.filter(({ symbol, close }) => {
      const { adjClose } = written.find((history) => history.symbol === symbol);
      return adjClose.length !== close.length || adjClose.some((price, bar) => price !== close[bar]);
    });
    expect(changed.map(({ symbol }) => symbol)).toEqual([]);
    expect(market.stocks.filter(({ suspect }) => suspect.includes(1)).length).toBeLessThan(6);
  });

  test("FREQ's fall of 80% stays, in labels too", async () => {
    const [stock] = (await loadMarket(sharedPath('market/unseen/FREQ.csv'))).stocks;
    expect(returnOn(stock, '2023-02-13')).toBeCloseTo(-0.805, 2);
    expect(stock.suspect).not.toContain(1);
  });

  test('the dirty files leave no false jump in any label', async () => {
    const { stocks } = await loadMarket(sharedPath('market/dirty'));
    const jumps = stocks.flatMap(({ symbol, close, suspect }) =>
      [...close.keys()]
        .filter((bar) => Math.abs(close[bar] / close[bar - 1] - 1) > 0.3 && !suspect[bar])
        .map((bar) => [symbol, bar]),
    );
    expect(jumps).toEqual([]);
    expect(
      returnOn(
        stocks.find(({ symbol }) => symbol === 'DHR'),
        '2016-07-05',
      ),
    ).toBeCloseTo(0.036, 3);
  });

  test("Apple's split is not applied twice", async () => {
    expect(returnOn(await format('yfinance_history_split_aapl.csv'), '2020-08-31')).toBeCloseTo(0.034, 3);
  });

  test('a row 100 times too large is mended', async () => {
    expect(largestMove(await format('yfinance_history_100x_error_aet.csv'))).toBeLessThan(0.1);
  });

  test('a row that missed an odd split reaches no label or fill, and changes no other bar', async () => {
    const { close, tradable, suspect, basis } = await format('yfinance_history_bad_split_cne.csv');
    expect([tradable[2], suspect[2], suspect[3], basis]).toEqual([0, 1, 1, 'adjusted']);
    expect(largestMove({ close: close.filter((_, bar) => tradable[bar]) })).toBeLessThan(0.1);
  });

  test('thin stocks keep their own moves', async () => {
    const { stocks } = await loadMarket(
      ['ASTH', 'FSI', 'IMUX', 'MARA'].map((name) => sharedPath(`market/small/${name}.csv`)),
    );
    for (const { close, quotedClose } of stocks) expect(close.at(-1)).toBeCloseTo(quotedClose.at(-1), 4);
  });

  test('an index with no volume keeps its rows', async () => {
    expect(await format('yahoo_classic_null_rows_nifty.csv')).toMatchObject({
      has: { volume: false },
      time: { length: 391 },
    });
  });
});
