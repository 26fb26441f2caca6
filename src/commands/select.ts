import * as z from 'zod';
import { entryOf } from '../dataset/features/feature-entries.ts';
import { selectPage } from '../report/search/select-page.ts';
import { periodOptions } from '../search/search-period.ts';
import { type Finalist, type Selection, selectFeatures, selectionOptions } from '../search/select-features.ts';
import { ReturnsSample } from '../search/trial-log.ts';
import type { StudyConfig } from '../study/schema.ts';
import { type CommandOptions, ownOptions, runSearch, type SearchCommand, type SearchResult } from './search/command.ts';

const selectSchema = z.strictObject({ ...selectionOptions, ...periodOptions });

export type SelectOptions = z.input<typeof selectSchema> & CommandOptions;

export interface SelectDetails extends Pick<Selection, 'objective' | 'features' | 'evidence'> {
  /** The winner's features. */
  readonly selected: readonly string[];
  readonly finalists: readonly Omit<Finalist, 'returns'>[];
}

/** Chooses among a study's features, and tests the best choice on later prices. */
export async function select(config: StudyConfig, options: SelectOptions = {}): Promise<SearchResult<SelectDetails>> {
  const own = ownOptions(selectSchema, options, 'select');
  const search: SearchCommand<SelectDetails>['search'] = async (prepared, given, running) => {
    const selection = await selectFeatures(prepared, { ...running, ...own, learner: given.learner });
    const { objective, features, evidence, winner, subsetSample } = selection;
    const finalists = selection.finalists.map(({ returns, ...finalist }) => finalist);
    const entries = new Map(prepared.dataset.features.map((feature) => [feature.name, entryOf(feature)]));
    return {
      winner: { ...given, features: winner.features.map((name) => entries.get(name) ?? name) },
      trial: winner,
      sample: ReturnsSample.of(selection.finalists),
      widerSample: evidence.subsets || evidence.forward ? subsetSample : undefined,
      details: { objective, selected: winner.features, finalists, features, evidence },
      page: selectPage(selection, prepared.dataset.features),
    };
  };
  return runSearch({ ...own, name: 'select', search }, config, options);
}
