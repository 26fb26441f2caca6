import * as z from 'zod';
import type { LearnerSpec } from '../learn/definition.ts';
import { anyLearnerSchema, definitionOf } from '../learn/engine.ts';
import { comparePage } from '../report/search/compare-page.ts';
import { type Contender, QUADRATIC_ROWS, rankLearners, type Standing, TABLE_ONE } from '../search/leaderboard.ts';
import { OBJECTIVES, type Objective } from '../search/objectives.ts';
import { periodOptions } from '../search/search-period.ts';
import { ReturnsSample } from '../search/trial-log.ts';
import type { StudyConfig } from '../study/schema.ts';
import { type CommandOptions, ownOptions, runSearch, type SearchCommand, type SearchResult } from './search/command.ts';

export const compareSchema = z.strictObject({
  learners: z.array(anyLearnerSchema).min(1).optional().describe("Default: the nine of the paper's Table 1."),
  objective: z.enum(OBJECTIVES).optional().describe('What to rank by. Default: balanced-accuracy, or else skill.'),
  rows: z.int().min(50).default(20_000).describe('The most training rows in a fold, drawn at random.'),
  quadraticRows: z.int().min(50).default(QUADRATIC_ROWS).describe('The same, for SVMs and nearest neighbours.'),
  ...periodOptions,
});

export type CompareOptions = z.input<typeof compareSchema> & CommandOptions;

export interface CompareDetails {
  readonly objective: Objective;
  /** Best first, by scores from before the final test. */
  readonly leaderboard: readonly Omit<Standing, 'returns'>[];
  readonly failures: readonly { readonly name: string; readonly message: string }[];
}

/** Learners of one kind are told apart by their place in the list. */
function named(learners: readonly LearnerSpec[]): Contender[] {
  return learners.map((learner, i) => {
    const hasTwin = learners.some((other, j) => j !== i && other.kind === learner.kind);
    return { name: definitionOf(learner).title + (hasTwin ? ` (${i + 1})` : ''), learner };
  });
}

/** Ranks learners on the same folds, and tests the best on later prices. A learner named in the study takes part too. */
export async function compare(
  config: StudyConfig,
  options: CompareOptions = {},
): Promise<SearchResult<CompareDetails>> {
  const { learners, rows, ...own } = ownOptions(compareSchema, options, 'compare');
  const search: SearchCommand<CompareDetails>['search'] = async (prepared, given, running) => {
    const contenders = [
      ...(learners ? named(learners) : TABLE_ONE),
      ...(given.learner ? [{ name: "The study's own", learner: given.learner }] : []),
    ];
    const board = await rankLearners(prepared, { ...running, ...own, contenders, maxRows: rows });
    const { objective, standings, failures } = board;
    return {
      winner: { ...given, learner: standings[0].learner, scorer: undefined, rangeWeight: undefined },
      trial: standings[0],
      sample: ReturnsSample.of(standings),
      details: { objective, leaderboard: standings.map(({ returns, ...standing }) => standing), failures },
      page: comparePage(board),
    };
  };
  return runSearch({ ...own, name: 'compare', search }, config, options);
}
