// The first promise, with every option at its default.
import { expect, test } from 'vitest';
import { Random } from '../../src/core/numeric/random.ts';
import { DAY } from '../../src/core/time.ts';
import { buildMarket } from '../../src/market/build-market.ts';
import { simulatePrices } from '../../src/market/simulate.ts';
import { runStudy } from '../../src/study/run-study.ts';
import { pastOf, upTo } from '../support/market.ts';

const CUTS = 3;

const classesOf = ({ sellBelow, buyAbove }) => [sellBelow, buyAbove];
const closesOnly = ({ symbol, time, close }) => ({ symbol, time, close });
const mapColumns = ({ symbol, ...columns }, change) => ({
  symbol,
  ...Object.fromEntries(Object.entries(columns).map(([name, values]) => [name, change(values, name)])),
});
/** The readers leave out a column with no value. */
const asRead = (history) =>
  Object.fromEntries(Object.entries(history).filter(([name, values]) => name === 'symbol' || values.some(Boolean)));
const listedAt = (bar, history) => mapColumns(history, (values) => values.slice(bar));

/** Bad ticks, an unadjusted split, halts and missing days, at random. */
function soiled(history, seed) {
  const random = new Random(seed);
  const split = random.below(history.time.length);
  const ticks = history.time.map(() => (random.next() < 0.01 ? 10 : 1));
  const isKept = Array.from(history.time, () => random.next() > 0.03);
  const halt = random.below(history.time.length);
  const price = (values) => (_, bar) =>
    values[bar > halt && bar < halt + 9 ? halt : bar] * ticks[bar] * (bar < split ? 2 : 1);
  return mapColumns(history, (values, name) =>
    (['time', 'volume'].includes(name) ? values : values.map(price(values))).filter((_, bar) => isKept[bar]),
  );
}

const [late, ...early] = simulatePrices({ stocks: 3, bars: 480, seed: 2 });
const abroad = (history, i) => (i % 2 ? history : { ...history, symbol: `${history.symbol}.T` });

/** The histories, the latest share of them at which to cut, and any extra inputs. */
const markets = {
  'one stock that grows old enough for yearly refits': [simulatePrices({ stocks: 1, bars: 1400 }), 0.8],
  'stocks that list and delist': [simulatePrices({ stocks: 6, bars: 420, turnover: 0.5, seed: 3 }), 1],
  'closes alone, until a stock with full bars lists': [[listedAt(400, late), ...early.map(closesOnly)], 0.8],
  'highs and lows that begin late': [
    [{ ...late, high: late.high.slice().fill(NaN, 0, 400), low: late.low.slice().fill(NaN, 0, 400) }],
    0.8,
  ],
  'opens that begin late': [[{ ...late, open: late.open.slice().fill(NaN, 0, 400) }], 0.8],
  'no sectors, until a stock with one lists': [
    [listedAt(400, late), ...early],
    0.8,
    { sectors: new Map([[late.symbol, 'Energy']]) },
  ],
  'a currency, whose classes are fitted': [simulatePrices({ stocks: 1, bars: 700, volatility: 0.003 }), 1],
  'hourly bars': [simulatePrices({ stocks: 2, bars: 500, minutes: 60, volatility: 0.004 }), 1],
  'weekly bars': [
    simulatePrices({ stocks: 2, bars: 1900 }).map((one) =>
      mapColumns(one, (values) => values.filter((_, bar) => one.time[bar] % (7 * DAY) === DAY)),
    ),
    1,
  ],
  'two exchanges': [simulatePrices({ stocks: 6, bars: 330, turnover: 0.3, seed: 4 }).map(abroad), 1],
  'dirty prices': [simulatePrices({ stocks: 3, bars: 480, seed: 5 }).map(soiled), 1],
};

test.each(Object.keys(markets))('later prices change no class, forecast, signal or order: %s', async (name) => {
  const [histories, latest, extras] = markets[name];
  const studyOf = (prices) => runStudy(buildMarket(prices.map(asRead), {}, extras));
  const whole = await studyOf(histories);
  const { calendar } = whole.dataset.market;
  const firstDay = whole.predictions.day[0];
  const random = new Random(name.length);
  for (let cut = 0; cut < CUTS; cut++) {
    const time = calendar[firstDay + random.below(latest * calendar.length - firstDay)];
    const earlier = await studyOf(upTo(histories, time));
    expect(earlier.predictions.day.length).toBeGreaterThan(0);
    expect(earlier.summary.folds.map(classesOf)).toEqual(
      whole.summary.folds.slice(0, earlier.summary.folds.length).map(classesOf),
    );
    expect(pastOf(earlier, time)).toEqual(pastOf(whole, time));
  }
});

test.each(['open', 'volume'])(
  'nor, with stops and rebased levels, does a column of %s that begins later',
  async (name) => {
    const histories = [late, ...early].map((one) => ({ ...one, [name]: one[name].slice().fill(NaN, 0, 400) }));
    const config = {
      features: 'paper-24-rebased',
      learner: { kind: 'extra-trees', trees: 5 },
      validation: { refit: 'quarter' },
      trading: { stops: { stopLoss: 0.01 } },
    };
    const time = late.time[390];
    const [whole, earlier] = await Promise.all(
      [histories, upTo(histories, time)].map((prices) => runStudy(buildMarket(prices.map(asRead)), config)),
    );
    const closedBy = ({ backtest }) =>
      backtest.trades.filter(({ exitDate, exitReason }) => exitReason !== 'open' && Date.parse(exitDate) <= time);
    expect(closedBy(earlier).length).toBeGreaterThan(10);
    expect(closedBy(earlier)).toEqual(closedBy(whole));
    expect(pastOf(earlier, time)).toEqual(pastOf(whole, time));
  },
);
