import * as z from 'zod';
import { tunePage } from '../report/search/tune-page.ts';
import { periodOptions } from '../search/search-period.ts';
import { featuresIn, type Tuning, tuneStudy, tuningOptions } from '../search/tune-study.ts';
import type { StudyConfig } from '../study/schema.ts';
import { type CommandOptions, ownOptions, runSearch, type SearchCommand, type SearchResult } from './search/command.ts';

export const tuneSchema = z.strictObject({ ...tuningOptions, ...periodOptions });

export type TuneOptions = z.input<typeof tuneSchema> & CommandOptions;
export type TuneDetails = Omit<Tuning, 'winner' | 'sample'>;

/** Searches a study's options, and tests the best on later prices. */
export async function tune(config: StudyConfig, options: TuneOptions = {}): Promise<SearchResult<TuneDetails>> {
  const own = ownOptions(tuneSchema, options, 'tune');
  const search: SearchCommand<TuneDetails>['search'] = async (prepared, given, running) => {
    const tuning = await tuneStudy(prepared, given, { ...running, ...own });
    const { winner, sample, ...details } = tuning;
    return {
      winner: winner.study,
      trial: winner.trial,
      sample,
      details,
      page: tunePage(tuning, { ...prepared.study, features: given.features }),
    };
  };
  return runSearch({ ...own, name: 'tune', moreFeatures: featuresIn(own.space), search }, config, options);
}
