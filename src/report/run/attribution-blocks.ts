// Where the return came from, and what was held on the way.

import type { Attribution } from '../../backtest/analytics/attribution.ts';
import { counted } from '../../core/words.ts';
import { gainOrLoss } from '../cells.ts';
import type { Block, PlotBlock } from '../document.ts';
import type { ShownCurves, ShownWeights } from './run-detail.ts';

const SOURCES: readonly (readonly [part: keyof Attribution, title: string, meaning: string])[] = [
  ['market', 'The market', "Holding's return on the average exposure"],
  ['timing', 'Timing', 'Having more or less than that invested'],
  ['sectors', 'Sectors', 'The sectors held, against the average stock'],
  ['selection', 'Choice of stocks', 'What the stocks held made beyond all that'],
  ['interest', 'Interest', 'Earned on cash, less that paid on loans'],
  ['costs', 'Costs', 'Of trading, and of borrowing shares'],
];

export function attributionBlocks(attribution: Attribution | undefined, totalReturn: number): Block[] {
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
      rows: [...parts, ['Total', gainOrLoss(totalReturn), '']],
    },
  ];
}

export function exposureBlocks({ dates, long, short, weights }: ShownCurves): Block[] {
  if (!long || !short || !weights) return [];
  const sides: ShownWeights = short.some(Boolean)
    ? [
        { name: 'Long', weights: long },
        { name: 'Short', weights: short },
        { name: 'Net', weights: long.map((weight, i) => weight + short[i]) },
      ]
    : [{ name: 'In stocks', weights: long }];
  const means = weights.bars > 1 ? ` Each point is the mean of ${counted(weights.bars, 'bar')}.` : '';
  const chart = (title: string, note: string, x: readonly string[], lines: ShownWeights): PlotBlock => ({
    kind: 'lines',
    title,
    note,
    y: { format: 'percent' },
    series: lines.map(({ name, weights: y }) => ({ name, x, y })),
  });
  // One stock's weight is the exposure.
  const largest = [
    chart(
      'Largest weights',
      `The stocks that reached the largest share of the account.${means}`,
      weights.dates,
      weights.stocks,
    ),
    chart('Largest sectors', `Longs less shorts in each.${means}`, weights.dates, weights.sectors),
  ].filter(({ series }) => series.length > 1);
  return [
    {
      ...chart('Exposure', 'The share of the account in positions at each close.', dates, sides),
      half: largest.length === 1,
    },
    ...largest.map((block) => ({ ...block, half: true })),
  ];
}
