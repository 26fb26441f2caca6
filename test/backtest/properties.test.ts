import fc from 'fast-check';
import { expect, test } from 'vitest';
import { backtest } from '../../src/backtest/backtest.ts';
import { ordersFor } from '../../src/backtest/orders-for.ts';
import { Random } from '../../src/core/numeric/random.ts';
import { dateOf, marketOf, signalsOf } from './support.ts';

const DAYS = 40;
const SYMBOLS = ['A', 'B', 'C', 'D'];
const check = (numRuns, ...parts) => fc.assert(fc.property(...parts), { seed: 6, numRuns });
const maybe = (...values) => fc.constantFrom(undefined, ...values);
const dayOf = (date) => (Date.parse(date) - Date.parse(dateOf(0))) / 86_400_000;

/** Wild prices and random signals. A rough world has gaps, halts, locks, late listings, endings and changes of membership. */
function worldOf(seed, isRough, volume = 2000) {
  const random = new Random(seed);
  const chance = (share) => isRough && random.next() < share;
  const series = (make) => Array.from({ length: DAYS }, (_, day) => make(day));
  const stocks = SYMBOLS.map((_, stock) => {
    const first = stock > 0 && chance(0.3) ? random.below(10) : 0;
    const end = stock > 0 && chance(0.5) ? 12 + random.below(20) : DAYS;
    const back = chance(0.5) ? end + 12 : DAYS;
    let close = 50;
    const bars = series((day) => {
      const open = close * Math.exp(0.03 * random.normal());
      const range = chance(0.06) ? 0 : 1;
      close = open * Math.exp(0.05 * range * random.normal());
      const reach = 1 + 0.04 * range * random.next();
      const isMissing = day < first || (day >= end && day < back) || (day > first && stock > 0 && chance(0.1));
      return isMissing ? null : [open, Math.max(open, close) * reach, Math.min(open, close) / reach, close];
    });
    return {
      bars,
      tradable: series(() => (chance(0.1) ? 0 : 1)),
      member: series(() => (chance(0.05) ? 0 : 1)),
      hasOpen: !chance(0.2),
      calls: series((day) => (bars[day] ? 'bhs'[random.below(3)] : '.')).join(''),
      score: series(() => 0.03 * random.normal()),
    };
  });
  /** The world as it was known after `days` days. */
  return (days = DAYS) => {
    const known = stocks.map(({ bars }) => bars.slice(0, days));
    const changes = stocks.map(({ tradable, member, hasOpen }, stock) => {
      const onBars = (values) => values.filter((_, day) => known[stock][day]);
      const closes = Float64Array.from(onBars(known[stock]), (bar) => bar[3]);
      return {
        tradable: Uint8Array.from(onBars(tradable)),
        member: Uint8Array.from(onBars(member)),
        quotedClose: closes.map((close) => close * (1 + stock / 3)),
        volume: closes.map((_, bar) => volume * (1 + ((bar * 7) % 5) / 4)),
        ...(!hasOpen && { open: closes, high: closes, low: closes, has: { open: false, range: false, volume: true } }),
      };
    });
    const bySymbol = (values) => Object.fromEntries(SYMBOLS.map((symbol, stock) => [symbol, values[stock]]));
    const score = stocks.map((stock) => stock.score);
    const calls = stocks.map((stock) => stock.calls.slice(0, days));
    return [marketOf(bySymbol(known), bySymbol(changes)), signalsOf(calls, { score, expectedReturn: score })];
  };
}

const strategies = fc.oneof(
  fc.record({ kind: fc.constant('follow'), short: fc.boolean(), startInvested: fc.boolean() }),
  fc.record({ kind: fc.constant('threshold') }),
  fc.record({ kind: fc.constant('pyramid'), unit: fc.constantFrom(100, 'slot'), short: fc.boolean() }),
  fc.record({ kind: fc.constant('top-k'), k: fc.constantFrom(1, 2), short: fc.boolean() }),
);
const priceStops = { stopLoss: maybe(0.05), takeProfit: maybe(0.08), trailing: maybe(0.06), maxBars: maybe(4) };
const common = {
  strategy: strategies,
  sizing: fc.record({ kind: fc.constantFrom('equal', 'inverse-volatility', 'confidence'), scale: maybe(2) }),
  commission: maybe(3),
  costBps: maybe(10),
  spreadBps: maybe(30),
  maxLeverage: maybe(2),
};
const anyOptions = fc.record({
  ...common,
  stops: fc.record({ ...priceStops, exitShare: maybe(0.5), watch: maybe('close'), afterPartial: maybe('from-entry') }),
  fill: maybe('next-close', 'same-close'),
  wholeShares: fc.boolean(),
  maxVolumeShare: maybe(0.1),
  maxUsualVolumeShare: maybe('none', 0.2),
  delistAfter: maybe(3),
});

test('cash plus positions always equals equity, and the trades account for every cent', () => {
  check(200, fc.nat(), anyOptions, fc.integer({ min: 11, max: DAYS }), (seed, options, days) => {
    const { curves, trades, costs } = backtest(...worldOf(seed, true)(days), options);
    const total = (some, read) => some.reduce((sum, trade) => sum + read(trade), 0);
    const open = trades.filter(({ exitReason }) => exitReason === 'open');
    const positions = total(open, ({ side, shares, exitPrice }) => (side === 'long' ? 1 : -1) * shares * exitPrice);
    expect(curves.cash.at(-1) + positions).toBeCloseTo(curves.equity.at(-1), 5);
    expect(100_000 + total(trades, ({ pnl }) => pnl) - costs.interest).toBeCloseTo(curves.equity.at(-1), 5);
    expect(total(trades, (trade) => trade.costs) + costs.interest).toBeCloseTo(costs.total, 5);
  });
});

test('no fill lies outside its bar, on a halted bar or past the volume cap', () => {
  check(200, fc.nat(), anyOptions, (seed, options) => {
    const [market, signals] = worldOf(seed, true)();
    const { trades, risk } = backtest(market, signals, options);
    const isUncapped = !options.maxVolumeShare && options.maxUsualVolumeShare === 'none';
    const hasOneEntryFill = isUncapped && ['follow', 'top-k'].includes(options.strategy.kind);
    const isPossible = (symbol, date, price, mustTrade) => {
      const { day, low, high, tradable } = market.stocks[SYMBOLS.indexOf(symbol)];
      const bar = day.indexOf(dayOf(date));
      return price >= low[bar] && price <= high[bar] && (tradable[bar] === 1 || !mustTrade);
    };
    const impossible = trades.filter(
      ({ symbol, entryDate, entryPrice, exitDate, exitPrice, exitReason }) =>
        !isPossible(symbol, exitDate, exitPrice, !['open', 'delisted'].includes(exitReason)) ||
        (hasOneEntryFill && !isPossible(symbol, entryDate, entryPrice, true)),
    );
    expect(impossible).toEqual([]);
    expect(risk[3].figures[0].value || 0).toBeLessThan((options.maxVolumeShare ?? (isUncapped ? Infinity : 1)) + 1e-8);
  });
});

/** The market with other prices and volumes from day `days` on, and the same dates. */
function withOtherFuture({ stocks, ...market }, days) {
  const altered = (stock) => {
    const scaled = (name, factor) => stock[name].map((value, bar) => (stock.day[bar] < days ? value : value * factor));
    const prices = ['open', 'high', 'low', 'close', 'quotedClose'].map((name) => [name, scaled(name, 0.1)]);
    return { ...stock, ...Object.fromEntries(prices), volume: scaled('volume', 1000) };
  };
  return { ...market, stocks: stocks.map(altered) };
}

test('later prices never change earlier orders, fills, costs or values, and nor does their absence', () => {
  check(200, fc.nat(), anyOptions, fc.integer({ min: 11, max: DAYS - 1 }), (seed, options, days) => {
    const world = worldOf(seed, true);
    const [market, signals] = world();
    const now = backtest(market, signals, options);
    const other = backtest(withOtherFuture(market, days), signals, options);
    const early = ({ orders, curves }) => [
      orders.filter(({ date }) => dayOf(date) < days),
      ['equity', 'cash', 'benchmark', 'rebalanced', 'lastMove'].map((name) => curves[name].slice(0, days)),
    ];
    expect(early(other)).toEqual(early(now));
    // Whether a stop in trading is a halt or the end is the one fact that later rows may give.
    const isToldLater = ({ day }) => {
      const last = day.findLast((one) => one < days);
      return last < days - 1 && (last < day.at(-1) || last >= days - 6);
    };
    if (market.stocks.some(isToldLater)) return;
    const then = backtest(...world(days), options);
    const closed = then.trades.filter(({ exitReason }) => exitReason !== 'open');
    expect(early(now)).toEqual(early(then));
    expect(now.trades.slice(0, closed.length)).toEqual(closed);
  });
});

test('a long-only account without leverage never borrows', () => {
  check(50, fc.nat(), maybe(2), fc.boolean(), (seed, scale, wholeShares) => {
    const { curves } = backtest(...worldOf(seed, true)(), { sizing: { scale }, wholeShares });
    expect(Math.min(...curves.cash)).toBeGreaterThan(-1e-6);
  });
});

/** The default rules at a flat cost, as plainly as they can be written. */
function slowEquity({ stocks }, signals, stopLoss, takeProfit) {
  const held = stocks.map(() => ({ shares: 0, price: 0 }));
  let cash = 100_000;
  let equity = cash;
  const sell = (stock, price) => {
    cash += held[stock].shares * price * 0.999;
    held[stock].shares = 0;
  };
  for (let day = 1; day < DAYS; day++) {
    const called = (signal) =>
      [...stocks.keys()].filter((i) => signals.signal[(day - 1) * stocks.length + i] === signal);
    for (const stock of called(-1)) sell(stock, stocks[stock].open[day]);
    const buys = called(1).filter((stock) => held[stock].shares === 0);
    const money = Math.min(equity / stocks.length, cash / buys.length);
    for (const stock of money > 0.02 ? buys : []) {
      held[stock] = { shares: money / 1.001 / stocks[stock].open[day], price: stocks[stock].open[day] };
      cash -= money;
    }
    for (const [stock, { open, high, low }] of stocks.entries()) {
      const [stop, target] = [1 - stopLoss, 1 + takeProfit].map((factor) => factor * held[stock].price);
      if (open[day] <= stop || open[day] >= target) sell(stock, open[day]);
      else if (low[day] <= stop) sell(stock, stop);
      else if (high[day] >= target) sell(stock, target);
    }
    equity = held.reduce((total, { shares }, stock) => total + shares * stocks[stock].close[day], cash);
  }
  return equity;
}

test('the default rules agree with a slow and obvious twin', () => {
  check(100, fc.nat(), fc.constantFrom(0.03, 0.5), fc.constantFrom(0.05, 9), (seed, stopLoss, takeProfit) => {
    const [market, signals] = worldOf(seed, false, 1e10)();
    const { finalEquity } = backtest(market, signals, { costBps: 10, stops: { stopLoss, takeProfit } }).performance;
    expect(finalEquity).toBeCloseTo(slowEquity(market, signals, stopLoss, takeProfit), 5);
  });
});

test("ordersFor, given each day's holdings, places the backtest's orders", () => {
  const stops = fc.record({ ...priceStops, watch: maybe('close') });
  check(20, fc.nat(), fc.record({ ...common, stops, fill: maybe('next-close') }), (seed, given) => {
    const options = { ...given, wholeShares: true };
    const world = worldOf(seed, false, 1e6);
    const { orders } = backtest(...world(), options);
    for (let days = 1; days <= DAYS; days++) {
      const { trades, curves } = backtest(...world(days), options);
      const holdings = { cash: curves.cash.at(-1), shares: {}, entries: {} };
      for (const open of trades.filter(({ exitReason }) => exitReason === 'open')) {
        holdings.shares[open.symbol] = (open.side === 'long' ? 1 : -1) * open.quotedShares;
        holdings.entries[open.symbol] = {
          date: open.entryDate,
          price: (open.entryPrice * open.shares) / open.quotedShares,
        };
      }
      expect(ordersFor(...world(days), options, holdings).wanted).toEqual(
        orders.filter(({ date }) => dayOf(date) === days - 1),
      );
    }
  });
});

test('ordersFor rounds down to whole shares, and refuses holdings that it cannot value', () => {
  const given = [marketOf({ AAPL: [300] }), signalsOf(['b']), {}];
  expect(ordersFor(...given, { cash: 1000 }).orders).toMatchObject([{ action: 'buy', shares: 3, price: 300 }]);
  expect(() => ordersFor(...given, { cash: 0, shares: { APPL: 1 } })).toThrow('Did you mean "AAPL"?');
});
