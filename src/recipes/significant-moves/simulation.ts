import { type Backtest, backtest } from '../../backtest/backtest.ts';
import type { TradingOptions } from '../../backtest/options.ts';
import { pick, positionsWhere } from '../../core/numeric/arrays.ts';
import { mean } from '../../core/numeric/statistics.ts';
import { formatTimes, parseIsoTime } from '../../core/time.ts';
import type { Signals } from '../../forecast/signals.ts';
import type { Market, Stock } from '../../market/market.ts';
import type { Block, Section } from '../../report/document.ts';
import { marketBefore } from '../../search/search-period.ts';
import type { RecipeFigure } from '../recipe.ts';
import { dayOf } from '../recipe.ts';
import { VARIANT_TITLES } from '../shared/both-ways.ts';
import { charted, columnsOf } from '../shared/document.ts';
import { PUBLISHED_FILLS, tradingBlocks } from '../shared/trading.ts';
import { COMPARED } from './forest.ts';
import { BUYOUT, SIMULATION, TOTAL_RETURN, TRADED_RETURNS } from './printed.ts';
import type { SimulationPlan } from './studies.ts';
import { tradableStudy } from './studies.ts';

/** Stocks that the published forest learnt from have no published signals: it has seen their outcomes. */
interface ShownSignals {
  readonly published?: Signals;
  readonly tradable: Signals;
}

interface Terms {
  readonly symbols: readonly string[];
  readonly endDay: number;
  readonly index?: Stock;
}

/** Prices that end before the buyout must not be paid its price. */
function payoutsIn({ stocks }: Market): Record<string, number> {
  const lastTime = stocks.find(({ symbol }) => symbol === BUYOUT.symbol)?.time.at(-1) ?? NaN;
  return lastTime >= parseIsoTime(BUYOUT.date) ? { [BUYOUT.symbol]: BUYOUT.price } : {};
}

function trade(whole: Market, signals: Signals, { symbols, endDay, index }: Terms, fills: TradingOptions = {}) {
  const stocks = whole.stocks.filter(({ symbol }) => symbols.includes(symbol));
  const positionOf = whole.stocks.map((stock) => stocks.indexOf(stock));
  const isWanted = (row: number) => positionOf[signals.stock[row]] >= 0 && signals.day[row] < endDay;
  const rows = positionsWhere(signals.day.length, isWanted);
  if (rows.length === 0) return undefined;
  const stock = pick(signals.stock, rows).map((old) => positionOf[old]);
  const own = { day: pick(signals.day, rows), stock, signal: pick(signals.signal, rows) };
  const chosen = { ...whole, stocks };
  const market = endDay < whole.calendar.length ? marketBefore(chosen, endDay) : chosen;
  const terms = { cash: SIMULATION.stake * stocks.length, delistingPrices: payoutsIn(market), ...fills };
  return backtest(market, own, { ...tradableStudy().trading, ...terms }, { index });
}

const returnOf = (account?: Backtest) => account?.performance.totalReturn ?? NaN;

/** Each stock has an account of its own, as in Table 6. The chart and the risks are of one account that holds them all. */
export function simulate(shown: Market, signals: ShownSignals, plan: SimulationPlan, index?: Stock) {
  const { traded, tradeFrom, tradeTo, isHeldOut } = plan;
  const endDay = dayOf(shown, `${tradeTo}T23:59:59`);
  const accountsOf = (symbols: readonly string[]) => ({
    published: signals.published && trade(shown, signals.published, { symbols, endDay }, PUBLISHED_FILLS),
    tradable: trade(shown, signals.tradable, { symbols, endDay, index }),
  });
  const isPrinted = isHeldOut && tradeFrom === SIMULATION.from;
  const rows = traded.map((symbol) => {
    const { published, tradable } = accountsOf([symbol]);
    const held = (published ?? tradable)?.performance.benchmarkReturn ?? NaN;
    return [(isPrinted && TRADED_RETURNS[symbol]) || NaN, returnOf(published), returnOf(tradable), held];
  });
  const means = [0, 1, 2, 3].map((column) => mean(rows.map((row) => row[column]).filter(Number.isFinite)));
  const together = accountsOf(traded);
  const accounts = (['published', 'tradable'] as const).flatMap((way) => {
    const account = together[way];
    return account ? [[`All in one account. ${VARIANT_TITLES[way]}`, account] as const] : [];
  });

  const figure: RecipeFigure = {
    name: `Return of trading ${traded.length === 1 ? traded[0] : `${traded.length} stocks`}`,
    printed: isPrinted ? TOTAL_RETURN : null,
    asPublished: means[1],
    asTradable: means[2],
    baseline: means[3],
    baselineName: 'holding',
  };
  const section: Section = {
    title: `Trading from ${tradeFrom} to ${tradeTo} (Table 6)`,
    text: 'Each stock starts invested with 10,000, goes all out on a sell and all in on a buy. Dividends are not counted.',
    blocks: [
      {
        kind: 'table',
        note: isPrinted ? "The paper's rows average 15.57%, though its total reads 19.09%." : undefined,
        columns: [{ title: 'Stock' }, ...COMPARED, ...columnsOf('percent', 'Holding')],
        rows: [...rows.map((row, i) => [traded[i], ...row]), ['Mean', ...means]],
      },
      ...(accounts.length > 0 ? tradingBlocks(accounts) : []),
    ],
  };
  return { figure, section };
}

function signalChart({ stocks, calendar }: Market, signals: Signals, symbol: string, way: string): Block[] {
  const position = stocks.findIndex((stock) => stock.symbol === symbol);
  const rows = positionsWhere(signals.day.length, (row) => signals.stock[row] === position);
  if (rows.length === 0) return [];
  const days = pick(signals.day, rows);
  const { day, close } = stocks[position];
  const wanted = new Set(days);
  const chart = {
    dates: formatTimes(pick(calendar, days)),
    close: charted(close.filter((_, bar) => wanted.has(day[bar]))),
    signals: [...pick(signals.signal, rows)],
  };
  return [{ kind: 'prices', title: `${symbol}. ${way}`, half: true, ...chart }];
}

export function chartSection(shown: Market, { published, tradable }: ShownSignals, plan: SimulationPlan): Section {
  const chartsOf = (symbol: string) => [
    ...(published && !plan.trained.includes(symbol)
      ? signalChart(shown, published, symbol, VARIANT_TITLES.published)
      : []),
    ...signalChart(shown, tradable, symbol, VARIANT_TITLES.tradable),
  ];
  return {
    title: 'Signals (Figures 1 to 4)',
    text: 'A mark before a large move proves little: count the marks that no such move followed.',
    blocks: plan.charted.flatMap(chartsOf),
  };
}
