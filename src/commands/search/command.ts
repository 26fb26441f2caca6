import { createHash } from 'node:crypto';
import type * as z from 'zod';
import { listed, notice } from '../../core/notice.ts';
import { parseOptions } from '../../core/parse-options.ts';
import { version } from '../../core/version.ts';
import { toYaml } from '../../io/config-file.ts';
import { documentFolder, saveDocument } from '../../io/reports/report-files.ts';
import { hashPrices } from '../../io/results/run-folder.ts';
import type { TrialStore } from '../../io/results/trial-store.ts';
import type { Document } from '../../report/document.ts';
import { type SearchPage, type SearchRecord, searchDocument } from '../../report/search/final-test.ts';
import { withReading } from '../../report/search/luck.ts';
import { withWorkers } from '../../runtime/threads.ts';
import { type PeriodOptions, prepareSearch } from '../../search/search-period.ts';
import { type TrialOptions, trialOf } from '../../search/study-trial.ts';
import type { ReturnsSample, Trial } from '../../search/trial-log.ts';
import { leaksIn } from '../../study/leaks.ts';
import { checkPlugins } from '../../study/plugins.ts';
import type { PreparedStudy } from '../../study/prepare.ts';
import { customStrategyOf, type StudyOptions } from '../../study/run-study.ts';
import { parseStudy, type Study, type StudyConfig } from '../../study/schema.ts';
import { loadStudyPrices } from '../inputs/study-config.ts';
import { withAbsolutePaths, withRelativePaths } from '../inputs/study-paths.ts';
import type { RunOptions } from '../run.ts';
import { runCounted, storeBeside } from './counted-study.ts';

const SEARCH_FORMAT = 1;

export type CommandOptions = Omit<RunOptions, 'trials'>;

/** What a search hands on to its final test. */
export interface Found<Details> {
  readonly winner: Study;
  /** The winner's own trial. */
  readonly trial: Trial;
  /** Of the trials that it was chosen from. */
  readonly sample: ReturnsSample;
  /** Where a larger family of trials says more about overfitting than `sample` does. */
  readonly widerSample?: ReturnsSample;
  /** Joins the JSON result. */
  readonly details: Details;
  readonly page: SearchPage;
}

export interface SearchCommand<Details> extends PeriodOptions {
  readonly name: 'compare' | 'tune' | 'select';
  /** Features to work out beside the study's own. */
  readonly moreFeatures?: readonly string[];
  search(prepared: PreparedStudy, given: Study, options: TrialOptions): Promise<Found<Details>>;
}

export interface SearchResult<Details> {
  readonly folder: string;
  /** What search.json holds. */
  readonly record: SearchRecord & Details;
  readonly document: Document;
}

/** The features and the label as worked out, and which stocks were in the universe when. */
function fingerprint({ dataset: { x, stock, target } }: PreparedStudy): string {
  return createHash('sha256').update(x.values).update(stock).update(target).digest('hex');
}

/** A function's text does not show the values that it captured, so a plugin's features are known by what they gave. */
function logFor(store: TrialStore, prepared: PreparedStudy, finalFrom: string, { plugins = {}, index }: StudyOptions) {
  const sectors = prepared.dataset.market.stocks.map(({ sector }) => sector);
  const inputs = [version, sectors, index && createHash('sha256').update(index.close).digest('hex')];
  const hasOwnValues = [plugins.features ?? [], plugins.labels ?? []].flat().length > 0;
  if (hasOwnValues) return store.log({ plugins, finalFrom }, inputs, fingerprint(prepared));
  return store.log({ plugins, finalFrom }, [...inputs, fingerprint(prepared)]);
}

/** Searches the earlier prices, tests the winner on the rest, and writes the folder. */
export async function runSearch<Details>(
  command: SearchCommand<Details>,
  config: StudyConfig,
  options: CommandOptions,
): Promise<SearchResult<Details>> {
  const { plugins = {}, signal, onProgress } = options;
  const study = withAbsolutePaths(parseStudy(config));
  customStrategyOf(study, checkPlugins(plugins));
  const folder = await documentFolder(command.name, options.out, ['search.json', 'study.yaml']);
  const { market, index } = await loadStudyPrices(study, options);
  const pricesHash = hashPrices(market);
  const store = storeBeside(folder, market, pricesHash);
  onProgress?.({ stage: 'Working out features', done: 0, total: 1 });
  const features = [...study.features, ...(command.moreFeatures ?? [])];
  const { prepared, finalFrom } = prepareSearch(market, { ...study, features }, command, plugins);
  const log = logFor(store, prepared, finalFrom, { plugins, index });

  const { found, result } = await withWorkers(options, async (executor) => {
    const running = { plugins, signal, onProgress, executor };
    const found = await command.search(prepared, { ...study, testFrom: undefined }, { ...running, index, log });
    const winner = { ...found.winner, testFrom: finalFrom };
    return { found, result: await runCounted(market, winner, store, { ...running, index }) };
  });

  onProgress?.({ stage: 'Writing the results', done: 0, total: 1 });
  const { trials, verdict, findings, forecast, backtest, trading, noticeDetails, warnings } = result.summary;
  const unsaved = notice(
    'trials-unsaved',
    'medium',
    `Trials could not be saved, so this search cannot resume and later ones will not count it. ${store.saveError?.message}`,
  );
  // The winner may share a leak with the study that it came from.
  const all = [...leaksIn(prepared.study, prepared.dataset.horizon), ...noticeDetails];
  const distinct = [...new Map(all.map((one) => [one.message, one])).values()];
  const record: SearchRecord & Details = {
    format: SEARCH_FORMAT,
    version,
    createdAt: new Date().toISOString(),
    command: command.name,
    pricesHash,
    ...listed(store.saveError ? [...distinct, unsaved] : distinct),
    ...found.details,
    trials,
    overfitting: withReading({
      deflatedSharpe: found.sample.deflate(found.trial.returns, trials),
      probability: (found.widerSample ?? found.sample).probability(),
    }),
    finalTest: {
      from: finalFrom,
      to: trading.to,
      scores: trialOf(result, result.predictions, { plugins, index }).scores,
    },
    ...{ verdict, findings, forecast, backtest, warnings },
    study: withRelativePaths(result.study, folder),
  };
  const document = searchDocument(found.page, record, result);
  const files = { 'search.json': `${JSON.stringify(record, null, 1)}\n`, 'study.yaml': toYaml(record.study) };
  await saveDocument(folder, command.name, document, { files, signal });
  return { folder, record, document };
}

/** Checks a command's own options, which share one object with those that say how to run it. */
export function ownOptions<Schema extends z.ZodType>(schema: Schema, options: CommandOptions, command: string) {
  const { out, plugins, queue, threads, executor, onProgress, signal, ...own } = options;
  return parseOptions(schema, own, command);
}
