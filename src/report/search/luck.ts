// Two tests of whether a search's winner was lucky, read as one.

import { percent } from '../../core/format.ts';
import type { Overfitting } from '../../search/trial-log.ts';
import type { Status } from '../../verdict/verdict.ts';
import type { Section } from '../document.ts';

const MIN_DEFLATED_SHARPE = 0.95;
const MAX_OVERFITTING = 0.05;

export interface Luck extends Overfitting {
  /** `supported` only where the winner passes both tests. */
  readonly status: Exclude<Status, 'worse'>;
  /** The same, in a sentence. */
  readonly reading: string;
}

export function withReading(figures: Overfitting): Luck {
  const { deflatedSharpe, probability } = figures;
  const doubts = [
    probability > MAX_OVERFITTING &&
      `the best trial on half the days trailed on the other half ${percent(probability)} of the time`,
    deflatedSharpe < MIN_DEFLATED_SHARPE && 'the best of so many trials could reach its Sharpe ratio by chance',
  ].filter(Boolean);
  if (doubts.length > 0)
    return { ...figures, status: 'unproven', reading: `The win may be luck: ${doubts.join(', and ')}.` };
  if (Number.isNaN(deflatedSharpe + probability))
    return {
      ...figures,
      status: 'too-little-data',
      reading: 'The search is too small to tell whether the win was luck.',
    };
  const reading = 'The win is hard to put down to luck, though only the final test says whether it lasts.';
  return { ...figures, status: 'supported', reading };
}

export function luckSection({ trials, overfitting }: { trials: number; overfitting: Luck }): Section {
  const rows = [
    ['Trials', { value: trials, format: 'whole' as const }, 'On these prices, in this workspace.'],
    [
      'Deflated Sharpe ratio',
      overfitting.deflatedSharpe,
      "Tests the winner's Sharpe ratio, which a rising market alone can lift. It needs 95% or more.",
    ],
    [
      'Chance of overfitting',
      overfitting.probability,
      'Tests the choice of the winner. It needs 5% or less, and luck gives 50%.',
    ],
  ];
  const columns = [{ title: 'Measure' }, { title: 'Value', format: 'percent' as const }, { title: 'Meaning' }];
  const note = 'The winner must pass both tests.';
  return { title: 'Could it be luck?', text: overfitting.reading, blocks: [{ kind: 'table', columns, rows, note }] };
}
