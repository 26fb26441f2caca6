import { describe, expect, test } from 'vitest';
import { loadMarket } from '../../src/app/inputs/load-market.ts';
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

  test.each(['yfinance_history_100x_error_aet.csv', 'yfinance_history_bad_split_cne.csv'])(
    '%s is mended',
    async (name) => {
      expect(largestMove(await format(name))).toBeLessThan(0.1);
    },
  );

  test('an index with no volume keeps its rows', async () => {
    expect(await format('yahoo_classic_null_rows_nifty.csv')).toMatchObject({
      has: { volume: false },
      time: { length: 391 },
    });
  });
});
