// Where the return came from, and what was held on the way.

import type { Attribution } from '../../backtest/analytics/attribution.ts';
import { gainOrLoss } from '../cells.ts';
import type { Block, PlotSeries } from '../document.ts';
import type { BacktestSummary } from './performance-blocks.ts';
import type { ShownCurves, ShownWeights } from './run-detail.ts';

const SOURCES: readonly (readonly [part: keyof Attribution, title: string, meaning: string])[] = [
  ['market', 'The market', "Holding's return on the average exposure"],
  ['timing', 'Timing', 'Having more or less than that invested'],
  ['sectors', 'Sectors', 'The sectors held, against the average stock'],
  ['selection', 'Choice of stocks', 'What the stocks held made beyond all that'],
  ['interest', 'Interest', 'Earned on cash, less that paid on loans'],
  ['costs', 'Costs', 'Of trading, and of borrowing shares'],
];

export function attributionBlocks({ attribution, performance }: BacktestSummary): Block[] {
  if (!attribution) return [];
  const parts = SOURCES.flatMap(([part, title, meaning]) => {
    const gain = attribution[part];
    return gain === undefined ? [] : [[title, gainOrLoss(gain), meaning]];
  });
  return [
    {
      kind: 'table',
      title: 'Where the return came from',
      note: 'The money made or lost, as a share of the starting cash. Any part may be luck.',
      columns: [{ title: '' }, { title: 'Return', format: 'signedPercent' }, { title: 'From' }],
      rows: [...parts, ['Total', gainOrLoss(performance.totalReturn), '']],
    },
  ];
}

export function exposureBlocks({ dates: x, long, short = [], largestWeights = [], sectorWeights = [] }: ShownCurves) {
  if (!long) return [];
  const sides: ShownWeights = short.some(Boolean)
    ? [
        { name: 'Long', weights: long },
        { name: 'Short', weights: short },
        { name: 'Net', weights: long.map((weight, i) => weight + short[i]) },
      ]
    : [{ name: 'In stocks', weights: long }];
  const charts: [title: string, note: string, ShownWeights][] = [
    ['Exposure', 'The share of the account in positions at each close.', sides],
    ['Largest weights', 'The stocks that reached the largest share of the account.', largestWeights],
    ['Largest sectors', 'The same for sectors, longs less shorts.', sectorWeights],
  ];
  // One stock's weight is the exposure.
  const shown = charts.filter(([, , lines]) => lines === sides || lines.length > 1);
  return shown.map(([title, note, lines], i): Block => {
    const series = lines.map(({ name, weights: y }): PlotSeries => ({ name, x, y }));
    return { kind: 'lines', title, note, half: i >= shown.length % 2, y: { format: 'percent' }, series };
  });
}
