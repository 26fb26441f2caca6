import { InputError } from '../../core/input-error.ts';
import { parseIsoTime } from '../../core/time.ts';
import { type LiveSignal, type PaperAccount, paperAccount } from '../../live/paper-account.ts';
import { checkPlugins, type Plugins } from '../../study/plugins.ts';
import type { SavedRun } from './model.ts';
import { type DailyPrices, marketOf, symbolsOf } from './prices.ts';

/** The account trades among all the tested stocks, since a slot depends on how many there are, and in no others. */
export function followOnPaper(
  { study, record }: SavedRun,
  prices: DailyPrices,
  live: readonly LiveSignal[],
  plugins: Plugins = {},
): { paperAccount: PaperAccount | null; obstacle?: string } {
  const tested = symbolsOf(record.stocks);
  const signals = live.filter(({ symbol, date }) => tested.has(symbol) && parseIsoTime(date) <= prices.asOf);
  const followed = { study, record, plugins: checkPlugins(plugins) };
  try {
    const market = signals.length > 0 && marketOf(prices, (symbol) => tested.has(symbol));
    return { paperAccount: market ? paperAccount(market, signals, followed) : null };
  } catch (error) {
    // The signals can still be scored, as when the study's own strategy is not at hand.
    if (!(error instanceof InputError)) throw error;
    return { paperAccount: null, obstacle: error.message };
  }
}
