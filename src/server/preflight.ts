// What can be known of a study before it runs.

import { checkTrading } from '../backtest/session.ts';
import { namesTickers } from '../commands/inputs/gather-prices.ts';
import { gatherInputs, type MarketInputs } from '../commands/inputs/load-market.ts';
import { inspectInputs } from '../commands/inspect.ts';
import { InputError } from '../core/input-error.ts';
import { counted } from '../core/words.ts';
import { featuresAllowedBy, featuresNamed } from '../dataset/features/feature-sets.ts';
import { readPrices } from '../io/prices/read-prices.ts';
import type { Market } from '../market/market.ts';
import { readOptionsIn } from '../market/read-options.ts';
import type { Preflight } from '../report/api-types.ts';
import { firstTestDayOf, prepareUnchecked } from '../study/prepare.ts';
import type { Study } from '../study/schema.ts';
import { withFileNames } from './uploads.ts';

/** Laying out the folds takes the features, which are quick only for a small market. A larger one has enough to test. */
const MAX_BARS_PREPARED = 20_000;

/** The refusal that a check ends in, if any. */
async function refusalOf(check: () => unknown): Promise<string | undefined> {
  try {
    await check();
    return undefined;
  } catch (error) {
    if (error instanceof InputError) return withFileNames(error.message, process.cwd());
    throw error;
  }
}

function checkEnoughBars(market: Market, study: Study): void {
  const lengths = market.stocks.map(({ time }) => time.length);
  if (lengths.reduce((total, length) => total + length) > MAX_BARS_PREPARED) return;
  const { folds } = prepareUnchecked(market, study);
  if (folds.some((fold) => fold.train().length > 0 && fold.test().length > 0)) return;
  throw new InputError(
    `${counted(Math.max(...lengths), 'bar')} are too few to learn from and then test, so there would be no signals. Supply a longer history, or more stocks.`,
  );
}

/** Each opens with its option's path, where one is to blame. */
async function problemsOf(market: Market, study: Study): Promise<string[]> {
  const checks: Record<string, () => unknown> = {
    'features: ': () => featuresAllowedBy(market, featuresNamed(study.features, market)),
    'testFrom: ': () => firstTestDayOf(market, study),
    '': () => checkTrading(market, study.trading),
  };
  const problems: string[] = [];
  for (const [path, check] of Object.entries(checks)) {
    const refusal = await refusalOf(check);
    if (refusal) problems.push(refusal.startsWith(path) ? refusal : path + refusal);
  }
  const tooFew = problems.length === 0 && (await refusalOf(() => checkEnoughBars(market, study)));
  return tooFew ? [tooFew] : problems;
}

/** Those that cannot be read alone or, if all can, the later of two that the `error` finds at odds. */
async function refusedFiles({ prices, data }: Study, error: InputError): Promise<Preflight['refused']> {
  const paths = prices.filter((name) => !namesTickers(name));
  const refused = [];
  for (const path of paths) {
    const message = await refusalOf(() => readPrices(path, readOptionsIn(data)));
    if (message) refused.push({ path, message });
  }
  const later = paths.findLast((path) => error.message.includes(path));
  return refused.length === 0 && later
    ? [{ path: later, message: withFileNames(error.message, process.cwd()) }]
    : refused;
}

async function examine(inputs: MarketInputs, study: Study): Promise<Omit<Preflight, 'refused'>> {
  const { market, obstacle, symbols, warnings } = inspectInputs(inputs, study.data);
  const named = warnings.map((warning) => ({ ...warning, message: withFileNames(warning.message, process.cwd()) }));
  return { symbols, warnings: named, obstacle, problems: market ? await problemsOf(market, study) : [] };
}

/** Reads a study's prices and tries its settings on them. Files that cannot be read are set apart from the rest. */
export async function preflight(study: Study): Promise<Preflight> {
  try {
    return { ...(await examine(await gatherInputs(study.prices, study.data), study)), refused: [] };
  } catch (error) {
    const refused = error instanceof InputError ? await refusedFiles(study, error) : [];
    if (refused.length === 0) throw error;
    const prices = study.prices.filter((name) => !refused.some(({ path }) => path === name));
    const nothing = { symbols: [], warnings: [], problems: [] };
    return { ...(prices.length > 0 ? await preflight({ ...study, prices }) : nothing), refused };
  }
}
