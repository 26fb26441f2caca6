import { Random } from '../../src/core/numeric/random.ts';
import { DAY } from '../../src/core/time.ts';

const MONDAY = Date.UTC(2024, 0, 1);
const TRADES = 25;

/** A random walk of 1.5% a weekday, seen through 25 trades a day, each at the bid or the ask. */
export function quotedWalk({
  symbol = 'A',
  bars = 1000,
  seed = 1,
  spread = 0,
  volume = 1e7,
  copiesOpens = false,
} = {}) {
  const random = new Random(seed);
  let price = 50;
  const trade = () => {
    price *= Math.exp(0.003 * random.normal());
    return price * (1 + (random.next() < 0.5 ? -spread : spread) / 2);
  };
  const days = Array.from({ length: bars }, () => Array.from({ length: TRADES }, trade));
  if (copiesOpens) for (let bar = 1; bar < bars; bar++) days[bar][0] = days[bar - 1].at(-1);
  const column = (read) => Float64Array.from(days, read);
  return {
    symbol,
    time: column((_, bar) => MONDAY + (bar + 2 * Math.floor(bar / 5)) * DAY),
    open: column((trades) => trades[0]),
    high: column((trades) => Math.max(...trades)),
    low: column((trades) => Math.min(...trades)),
    close: column((trades) => trades.at(-1)),
    volume: column((_, bar) => volume + (bar % 2)),
  };
}
