import { InputError } from '../../core/input-error.ts';
import { type Notice, notice } from '../../core/notice.ts';
import { someOf } from '../../core/words.ts';
import {
  type ModelInUse,
  type ResultRecord,
  readRefit,
  readResultRecord,
  readRunModel,
  readRunStudy,
  saveRefit,
} from '../../io/results/run-folder.ts';
import { hasHindsight, isRefitDue } from '../../live/problems.ts';
import { fitLastFold } from '../../live/refit.ts';
import type { Market } from '../../market/market.ts';
import { isIdea } from '../../report/run-words.ts';
import { withWorkers } from '../../runtime/threads.ts';
import { isFromFile } from '../../study/idea.ts';
import type { Plugins } from '../../study/plugins.ts';
import { summariseStocks } from '../../study/summary.ts';
import { locateInputs } from '../inputs/study-paths.ts';
import { checkCompanies, checkUniverse, refuse } from './checks.ts';
import {
  type DailyPriceOptions,
  type DailyPrices,
  loadDailyPrices,
  marketOf,
  type PricedRun,
  symbolsOf,
} from './prices.ts';

export interface SavedRun extends PricedRun {
  readonly folder: string;
  readonly record: ResultRecord;
  /** How the study differs from the one that was tested. */
  readonly notices: readonly Notice[];
}

export async function openRun(folder: string): Promise<SavedRun> {
  const record = await readResultRecord(folder);
  if (isIdea(record) && isFromFile(record.study))
    throw new InputError(
      `${folder} holds a backtest of a file, which says nothing of later days. Only a run, a \`rule\` or a strategy can be followed.`,
    );
  const { study: saved, edited } = await readRunStudy(folder, record);
  const { study, leftBehind } = locateInputs(saved, folder);
  const notices = [
    edited.length > 0 &&
      notice(
        'study-edited',
        'high',
        `study.yaml was edited after the run, so the verdict did not test its ${someOf(edited)}.`,
      ),
    leftBehind.length > 0 &&
      notice('run-moved', 'low', `The run has moved without its inputs, so they were read from ${someOf(leftBehind)}.`),
  ];
  return { folder, record, study, notices: notices.filter((one) => one !== false) };
}

/** The run's own model, and the latest, which is the same until a refit. */
export async function readModels({ folder, record }: SavedRun): Promise<{ tested: ModelInUse; latest: ModelInUse }> {
  const tested = { model: await readRunModel(folder), stocks: record.stocks };
  return { tested, latest: (await readRefit(folder, record)) ?? tested };
}

export interface ModelOptions extends DailyPriceOptions {
  /** Fit the model that the study's schedule calls for, if the saved one is not it. */
  readonly refit?: boolean;
  /** List orders, or refit, though the prices are stale or the universe is incomplete. */
  readonly force?: boolean;
  readonly plugins?: Plugins;
}

/** Today's prices, parted by whether their stocks were tested. */
export interface Placement {
  /** Those that were. Absent if none of them has prices. */
  readonly universe?: Market;
  /** Those and the newcomers. */
  readonly market: Market;
  readonly newcomers: readonly string[];
  readonly notices?: readonly Notice[];
}

export function placeStocks(prices: DailyPrices, tested: readonly string[]): Placement {
  const members = new Set(tested);
  const newcomers = [...prices.asked].filter((symbol) => !members.has(symbol));
  const universe = marketOf(prices, (symbol) => members.has(symbol));
  const market =
    newcomers.length > 0 ? marketOf(prices, (symbol) => members.has(symbol) || prices.asked.has(symbol)) : universe;
  return { universe, market: market as Market, newcomers };
}

/** A model with the prices that it is to be used on. */
interface Setting extends Placement {
  readonly inUse: ModelInUse;
}

const settingOf = (prices: DailyPrices, inUse: ModelInUse): Setting => ({
  inUse,
  ...placeStocks(prices, inUse.model.universe),
});

function checkRefittable({ study }: SavedRun): void {
  if (study.validation.kind === 'walk-forward') return;
  throw new InputError(
    `This study (${study.validation.kind}) has no schedule of refits. Leave out \`refit\`, or run the study again.`,
  );
}

/** Fits the model that the schedule calls for, and keeps it unless the run already has a later one. */
async function refitModel(
  { folder, record, study }: SavedRun,
  market: Market,
  latest: ModelInUse,
  options: ModelOptions,
): Promise<{ inUse: ModelInUse; outcome: Notice }> {
  const { plugins, onProgress, signal } = options;
  const model = await withWorkers(options, (executor) =>
    fitLastFold(market, study, { plugins, executor, onProgress, signal }),
  );
  const inUse = { model, stocks: summariseStocks(market) };
  const fitted = `The model was refitted on bars up to ${model.trainedThrough}`;
  const hasGrown = model.universe.some((symbol) => !latest.model.universe.includes(symbol));
  if (
    model.trainedThrough < latest.model.trainedThrough ||
    (model.trainedThrough === latest.model.trainedThrough && !hasGrown)
  )
    return { inUse, outcome: notice('refitted', 'low', `${fitted}. The run's later model stays saved.`) };
  const outcome = await saveRefit(folder, record, inUse).then(
    () => notice('refitted', 'low', `${fitted}. The next refit is due on ${model.refitDue}.`),
    (error) => notice('refit-unsaved', 'medium', `${fitted}, but the model could not be saved. ${error.message}`),
  );
  return { inUse, outcome };
}

/** The model that the study would use on the last bar, as far as there is one or `refit` may fit it. */
export async function chooseModel(run: SavedRun, options: ModelOptions): Promise<Setting & { prices: DailyPrices }> {
  if (options.refit) checkRefittable(run);
  const { tested, latest } = await readModels(run);
  const prices = await loadDailyPrices(run, options.refit ? 'all' : latest.model.universe, options);
  let saved = settingOf(prices, latest);
  if (latest !== tested && hasHindsight(latest.model, saved.market)) saved = settingOf(prices, tested);
  const { model } = saved.inUse;
  const hasGrown = saved.newcomers.some((symbol) => prices.own.has(symbol));
  const isCurrent = !hasGrown && !isRefitDue(model, saved.market) && !hasHindsight(model, saved.market);
  if (!options.refit || isCurrent) return { ...saved, prices };

  if (!options.force)
    refuse(
      prices,
      [...(await checkCompanies(run, prices, options)), ...checkUniverse(prices, saved.inUse).problems],
      'The model was not refitted. To refit anyway, use `force`.',
    );
  const members = new Set([...model.universe, ...symbolsOf(saved.inUse.stocks), ...prices.own]);
  const market = marketOf(prices, (symbol) => members.has(symbol)) ?? saved.market;
  const { inUse, outcome } = await refitModel(run, market, latest, options);
  return { ...settingOf(prices, inUse), prices, notices: [outcome] };
}
