import { type Command, Option } from 'commander';
import type { TradingOptions } from '../backtest/options.ts';
import { InputError } from '../core/input-error.ts';
import { writeNumber } from '../core/read-number.ts';
import { count } from './arguments.ts';

const counted = (flags: string, help: string) => new Option(flags, help).argParser(count);
const choice = (flags: string, help: string, choices: string[]) =>
  new Option(flags, `${help} (default: ${choices[0]})`).choices(choices);

/** The flag for each option, by its path in the `trading` section. */
const flagsByPath = (): Record<string, Option> => ({
  cash: new Option('--cash <amount>', 'cash at the start (default: 100000)'),
  costBps: new Option(
    '--cost-bps <bps>',
    "the whole cost of each side, such as 10 or 0.1% (default: 10 or more, by the stock's spread and the order's size)",
  ),
  commission: new Option('--commission <amount>', 'a fixed fee on top, for each fill'),
  'stops.stopLoss': new Option('--stop-loss <fraction>', 'exit this far against the fill, such as 0.05 or 5%'),
  'stops.takeProfit': new Option('--take-profit <fraction>', 'exit this far in favour of the fill'),
  'stops.trailing': new Option('--trailing-stop <fraction>', 'exit this far from the best price since entry'),
  'stops.unit': choice('--stop-unit <unit>', 'what those three count', ['fraction', 'volatility', 'atr']),
  'stops.maxBars': counted('--max-bars <count>', 'exit after this many bars'),
  'strategy.kind': new Option(
    '--strategy <kind>',
    'how signals become orders, such as top-k or portfolio (default: follow)',
  ),
  'strategy.k': counted('--top <count>', 'how many stocks top-k holds (default: 10)'),
  'strategy.short': new Option('--short', 'sell short too'),
  'strategy.rebalance': new Option(
    '--rebalance <period>',
    'trade only at the first close of each (default: every bar; month for a portfolio)',
  ).choices(['day', 'week', 'month', 'quarter']),
  'strategy.maxWeight': new Option('--max-weight <fraction>', 'the most of equity in one stock'),
  'strategy.maxSectorWeight': new Option(
    '--max-sector-weight <fraction>',
    'the most of equity in one sector; needs --sectors',
  ),
  'strategy.base': choice('--base <weights>', "a portfolio's weights before any score", [
    'equal',
    'inverse-volatility',
    'risk-parity',
    'minimum-variance',
  ]),
  'strategy.tilt': new Option('--tilt <strength>', "how far the score moves a portfolio's weights (default: 1.5)"),
  'strategy.band': new Option('--band <fraction>', 'a portfolio leaves a weight this near its aim (default: 0.25)'),
  'strategy.maxHoldings': counted('--max-holdings <count>', 'the most stocks in a portfolio'),
  'strategy.volatilityTarget': new Option(
    '--volatility-target <fraction>',
    'scale a portfolio to this yearly volatility',
  ),
  'strategy.marketNeutral': new Option(
    '--market-neutral',
    "size a portfolio's longs and shorts so that their betas cancel",
  ),
  maxLeverage: new Option('--max-leverage <multiple>', 'the most in longs plus shorts, over equity (default: 1)'),
  'sizing.kind': choice('--sizing <kind>', 'what a position gets', [
    'equal',
    'inverse-volatility',
    'confidence',
    'forecast-volatility',
    'risk-to-stop',
  ]),
  'sizing.risk': new Option(
    '--risk <fraction>',
    'the equity that a position loses at its stop (default: 0.01), or on one forecast volatility',
  ),
  'sizing.slots': counted('--slots <count>', 'cut equity into this many slots (default: one a stock)'),
  wholeShares: new Option('--whole-shares', 'no fractions of a share'),
  lotSize: new Option('--lot-size <shares>', 'order multiples of this many shares'),
  fill: choice('--fill <when>', 'when orders fill', ['next-open', 'next-close', 'same-close']),
  maxVolumeShare: new Option('--max-volume-share <fraction>', "the most of a bar's own volume to trade"),
  maxUsualVolumeShare: new Option(
    '--max-usual-volume-share <fraction>',
    "the most of a stock's usual volume to trade in a bar, or none (default: 0.05)",
  ),
  benchmark: new Option('--benchmark <prices>', 'an index to compare with: a ticker or a file'),
});

export function addTradingOptions(command: Command): Command {
  for (const option of Object.values(flagsByPath())) command.addOption(option.helpGroup('Trading:'));
  return command;
}

const PORTFOLIO_FLAGS = ['base', 'tilt', 'band', 'maxHoldings', 'volatilityTarget', 'marketNeutral'];

/** The flags that were given, laid over a config file's options. Another `--strategy` starts from its own defaults. */
export async function tradingOptionsFrom(flags: object, configured: TradingOptions = {}): Promise<TradingOptions> {
  const given = flags as Record<string, unknown>;
  const implied = PORTFOLIO_FLAGS.some((name) => given[name] !== undefined) ? 'portfolio' : undefined;
  const kind = given.strategy ?? (given.top ? 'top-k' : (implied ?? configured.strategy?.kind ?? 'follow'));
  if (given.top && kind !== 'top-k') throw new InputError(`--top needs --strategy top-k, not ${kind}.`);
  const strategy = configured.strategy?.kind === kind ? configured.strategy : { kind };
  const options: Record<string, unknown> = { ...configured, strategy };
  const set = (path: string, value: unknown) => {
    const [name, inner] = path.split('.');
    options[name] = inner ? { ...(options[name] as object), [inner]: value } : value;
  };
  const typed = Object.entries(flagsByPath())
    .map(([path, option]) => ({ path, flag: option.long, value: given[option.attributeName()] }))
    .filter(({ value }) => value !== undefined);
  for (const { path, value } of typed) set(path, value);
  if (typed.length === 0) return options;

  // Numbers are read last, in the units that the schema and the other options give them.
  const [{ studyJsonSchema }, { numberReading, optionAt, quantityOf, readTyped }] = await Promise.all([
    import('../study/schema.ts'),
    import('../report/option-schema.ts'),
  ]);
  const root = studyJsonSchema();
  for (const { path, flag, value } of typed) {
    const { schema } = optionAt(root, { trading: options }, ['trading', ...path.split('.')]);
    const quantity = quantityOf(schema);
    if (typeof value !== 'string' || !quantity) continue;
    const { problem, choices = [] } = numberReading(value, schema) ?? {};
    // A script cannot answer a question, so a bare number that is valid in the flag's own unit stands.
    const stands =
      quantity.unit !== 'money' && Number(value) > 0 && choices.includes(writeNumber(Number(value), quantity));
    if (problem && !stands) throw new InputError(`${flag} ${value}: ${problem}`);
    set(path, stands ? Number(value) : (readTyped(value, schema) ?? value));
  }
  return options;
}
