import type { Objective, Score } from '../../search/objectives.ts';
import type { Column, Estimate } from '../document.ts';

export const OBJECTIVE_COLUMNS: Readonly<Record<Objective, Required<Column>>> = {
  'balanced-accuracy': {
    title: 'Balanced accuracy',
    format: 'percent',
    help: 'The share of each class that was called right, averaged over the classes.',
  },
  accuracy: { title: 'Accuracy', format: 'percent', help: 'The share of calls that were right.' },
  skill: { title: 'Skill', format: 'threePlaces', help: 'The share of the loss of a naive forecast that was removed.' },
  direction: {
    title: 'Direction',
    format: 'threePlaces',
    help: 'The correlation of the score with returns, net of the mean and scaled by volatility.',
  },
  sharpe: { title: 'Sharpe ratio', format: 'twoPlaces', help: 'Yearly return for the risk, after costs.' },
};

export const objectiveName = (objective: Objective) =>
  objective === 'sharpe' ? 'Sharpe ratio' : OBJECTIVE_COLUMNS[objective].title.toLowerCase();

export const baselineName = (objective: Objective) => (objective === 'sharpe' ? 'Holding' : 'No skill');

export const estimateOf = ({ estimate, low, high }: Score): Estimate => ({ estimate, low, high });
