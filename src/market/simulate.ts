import * as z from 'zod';
import { deriveSeed, Random } from '../core/numeric/random.ts';
import { parseOptions } from '../core/parse-options.ts';
import { DAY, isWeekend, MINUTE, parseIsoTime } from '../core/time.ts';
import type { PriceHistory } from './market.ts';

const simulationSchema = z.strictObject({
  stocks: z.int().min(1).default(10),
  bars: z.int().min(1).default(2520),
  seed: z.int().default(1),
  start: z.string().default('2000-01-03'),
  /** Minutes a bar, around the clock. Default: one bar each weekday. */
  minutes: z.int().min(1).optional(),
  /** A typical stock's deviation of returns, per bar. */
  volatility: z.number().positive().default(0.018),
  /** Calm and stormy spells. Without them, stocks differ in volatility but each keeps its own. */
  clustering: z.boolean().default(true),
  /** The share of each stock's variance that the market factor explains. */
  marketShare: z.number().min(0).max(1).default(0.3),
  /** The planted direction: about the correlation of a stock's own last 20 moves with its next 10. 0 turns it off. */
  signal: z.number().min(-0.3).max(0.3).default(0),
  /** The share of stocks that list late, and the share that are delisted. */
  turnover: z.number().min(0).max(1).default(0),
  /** The bid-ask spread, as a fraction of the price. Each open and close is then at the bid or the ask, at random. */
  spread: z.number().min(0).max(0.5).default(0),
  /** Each open repeats the last close, as in old vendor data. */
  copiedOpens: z.boolean().default(false),
  /** Every second stock closes 14 hours early, and so takes the rest of the day's market move at its next open. */
  staggeredCloses: z.boolean().default(false),
  /** The shares traded in a typical bar. */
  volume: z.number().positive().default(1e6),
  /** The fraction of bars on which nothing trades, so that the last quote stands. */
  untraded: z.number().min(0).max(0.9).default(0),
});

export type SimulationOptions = z.input<typeof simulationSchema>;
type Simulation = z.output<typeof simulationSchema>;

const TREND_BARS = 20;
const FORECAST_BARS = 10;
const PERSISTENCE = 0.985;
const SPELL_DEPTH = 0.3;
/** The fraction of a day's variance that falls after an early close. */
const AFTER_HOURS = 14 / 24;

function barTimes({ bars, start, minutes }: Simulation): Float64Array {
  const times = new Float64Array(bars);
  for (let bar = 0, time = parseIsoTime(start); bar < bars; time += minutes ? minutes * MINUTE : DAY) {
    if (minutes || !isWeekend(time)) times[bar++] = time;
  }
  return times;
}

/** A slowly wandering multiplier of volatility, around 1. */
function spells({ bars, clustering }: Simulation, random: Random): Float64Array {
  const step = clustering ? SPELL_DEPTH * Math.sqrt(1 - PERSISTENCE ** 2) : 0;
  let level = 0;
  return Float64Array.from({ length: bars }, () => {
    level = PERSISTENCE * level + step * random.normal();
    return Math.exp(level);
  });
}

interface MarketPath {
  readonly times: Float64Array;
  readonly shocks: Float64Array;
  readonly spells: Float64Array;
  /** The part of each shock that falls after an early close. */
  readonly lateShocks: Float64Array;
}

type Prices = Record<'open' | 'high' | 'low' | 'close' | 'volume', Float64Array>;

/** Turns true prices into the quotes that a vendor would record. */
function quote({ open, high, low, close, volume }: Prices, simulation: Simulation, random: Random): void {
  const { spread, copiedOpens, untraded } = simulation;
  const bidOrAsk = () => 1 + (random.next() < 0.5 ? -spread : spread) / 2;
  for (let bar = 0; bar < close.length; bar++) {
    open[bar] = copiedOpens && bar > 0 ? close[bar - 1] : open[bar] * bidOrAsk();
    close[bar] *= bidOrAsk();
    high[bar] = Math.max(high[bar] * (1 + spread / 2), open[bar]);
    low[bar] = Math.min(low[bar] * (1 - spread / 2), open[bar]);
    if (bar === 0 || random.next() >= untraded) continue;
    for (const prices of [open, high, low, close]) prices[bar] = close[bar - 1];
    volume[bar] = 0;
  }
}

function simulateStock(index: number, market: MarketPath, simulation: Simulation): PriceHistory {
  const { bars, marketShare, signal, turnover } = simulation;
  const random = new Random(deriveSeed(simulation.seed, index));
  const volatility = simulation.volatility * Math.exp(0.35 * random.normal());
  const first = random.next() < turnover ? random.below(bars / 2) : 0;
  const end = random.next() < turnover ? bars - random.below(bars / 2) : bars;
  const ownSpells = spells(simulation, new Random(deriveSeed(simulation.seed, index, 1)));
  const [open, high, low, close, volume, ownShocks] = Array.from({ length: 6 }, () => new Float64Array(bars));
  let price = 20 + 80 * random.next();
  let trend = 0;
  const closesEarly = simulation.staggeredCloses && index % 2 === 1;
  const lateShock = (bar: number) => (closesEarly ? Math.sqrt(marketShare) * (market.lateShocks[bar] ?? 0) : 0);
  for (let bar = 0; bar < bars; bar++) {
    const size = volatility * market.spells[bar] * ownSpells[bar];
    ownShocks[bar] = random.normal() + (signal * trend) / Math.sqrt(TREND_BARS * FORECAST_BARS);
    trend += ownShocks[bar] - (ownShocks[bar - TREND_BARS] ?? 0);
    const shock =
      Math.sqrt(marketShare) * market.shocks[bar] - lateShock(bar) + Math.sqrt(1 - marketShare) * ownShocks[bar];
    price *= Math.exp(size * lateShock(bar - 1));
    // A fifth of the variance falls overnight. With no signal, every open and close is a fair bet on the next.
    const overnight = 0.2 * shock + 0.4 * random.normal();
    open[bar] = price * Math.exp(size * overnight - 0.1 * size ** 2);
    price *= Math.exp(size * shock - 0.5 * size ** 2);
    close[bar] = price;
    high[bar] = Math.max(open[bar], price) * Math.exp(0.45 * size * Math.abs(random.normal()));
    low[bar] = Math.min(open[bar], price) * Math.exp(-0.45 * size * Math.abs(random.normal()));
    volume[bar] = Math.round(
      simulation.volume * ownSpells[bar] * Math.exp(0.25 * random.normal() + 0.2 * Math.abs(shock)),
    );
  }
  quote({ open, high, low, close, volume }, simulation, new Random(deriveSeed(simulation.seed, index, 2)));
  const listed = (column: Float64Array) => column.slice(first, end);
  return {
    symbol: `SIM${String(index + 1).padStart(4, '0')}`,
    time: listed(market.times),
    open: listed(open),
    high: listed(high),
    low: listed(low),
    close: listed(close),
    volume: listed(volume),
  };
}

/**
 * Seeded prices with a market factor, volatility clustering and, if asked, a direction to be found.
 *
 * @example
 * const [first] = simulatePrices({ stocks: 2, bars: 250, seed: 7 });
 * console.log(first.symbol, first.close.length);
 */
export function simulatePrices(options: SimulationOptions = {}): PriceHistory[] {
  const simulation = parseOptions(simulationSchema, options, 'simulatePrices');
  const random = new Random(simulation.seed);
  const shocks = Float64Array.from({ length: simulation.bars }, () => random.normal());
  const market = {
    times: barTimes(simulation),
    shocks,
    // Of variance AFTER_HOURS, and independent of the rest of the shock.
    lateShocks: shocks.map(
      (shock) => AFTER_HOURS * shock + Math.sqrt(AFTER_HOURS * (1 - AFTER_HOURS)) * random.normal(),
    ),
    spells: spells(simulation, new Random(deriveSeed(simulation.seed, -1))),
  };
  return Array.from({ length: simulation.stocks }, (_, index) => simulateStock(index, market, simulation));
}
