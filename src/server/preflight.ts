// What can be known of a study before it runs.

import { namesTickers } from '../commands/inputs/gather-prices.ts';
import { gatherInputs, type MarketInputs } from '../commands/inputs/load-market.ts';
import { inspectInputs } from '../commands/inspect.ts';
import { InputError } from '../core/input-error.ts';
import { extraColumnsOf } from '../formula/columns.ts';
import { readPrices } from '../io/prices/read-prices.ts';
import type { Market } from '../market/market.ts';
import { readOptionsIn } from '../market/read-options.ts';
import type { Preflight } from '../report/api-types.ts';
import type { Study } from '../study/schema.ts';
import { type Checks, studyChecks } from './job-checks.ts';
import { withFileNames } from './uploads.ts';

type ChecksOf = (market: Market, study: Study) => Checks;

/** A formula's error quotes it with a line of marks under the fault, which only a terminal lines up. */
const FORMULA_QUOTE = /Formula, character \d+: (.*)\n.*\n.*\^\n?/;

/** The refusal that a check ends in, if any. */
async function refusalOf(check: () => unknown): Promise<string | undefined> {
  try {
    await check();
    return undefined;
  } catch (error) {
    if (error instanceof InputError)
      return withFileNames(error.message.replace(FORMULA_QUOTE, '$1 ').trim(), process.cwd());
    throw error;
  }
}

/** Each opens with its option's path, where one is to blame. */
async function problemsOf(checks: Checks): Promise<string[]> {
  const problems: string[] = [];
  for (const round of checks) {
    for (const [path, check] of Object.entries(round)) {
      const refusal = await refusalOf(check);
      if (refusal) problems.push(!path || refusal.startsWith(`${path}: `) ? refusal : `${path}: ${refusal}`);
    }
    if (problems.length > 0) break;
  }
  return problems;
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

async function examine(inputs: MarketInputs, study: Study, checksOf: ChecksOf): Promise<Omit<Preflight, 'refused'>> {
  const { market, obstacle, symbols, warnings } = inspectInputs(inputs, study.data);
  const named = warnings.map((warning) => ({ ...warning, message: withFileNames(warning.message, process.cwd()) }));
  const problems = market ? await problemsOf(checksOf(market, study)) : [];
  return { symbols, warnings: named, obstacle, problems, columns: market && extraColumnsOf(market) };
}

/** Reads a study's prices and tries its settings on them. Files that cannot be read are set apart from the rest. */
export async function preflight(study: Study, checksOf: ChecksOf = studyChecks): Promise<Preflight> {
  try {
    return { ...(await examine(await gatherInputs(study.prices, study.data), study, checksOf)), refused: [] };
  } catch (error) {
    const refused = error instanceof InputError ? await refusedFiles(study, error) : [];
    if (refused.length === 0) throw error;
    const prices = study.prices.filter((name) => !refused.some(({ path }) => path === name));
    const nothing = { symbols: [], warnings: [], problems: [] };
    return { ...(prices.length > 0 ? await preflight({ ...study, prices }, checksOf) : nothing), refused };
  }
}
