import { counted } from '../../core/words.ts';
import type { PaperAccount } from '../../live/paper-account.ts';
import { gainOrLoss } from '../cells.ts';
import type { Block, Cell } from '../document.ts';

/** The reading, then the figures behind it. */
export function paperAccountBlocks(paper: PaperAccount | null): Block[] {
  if (!paper) return [];
  const { from, to, bars, missedBars, performance, expected, reading, trades } = paper;
  const text = [
    `It traded the live signals by the study's rules, after costs, over ${counted(bars, 'bar')} from ${from} to ${to}.`,
    ...(missedBars > 0 ? [`No signal was logged in time on ${counted(missedBars, 'bar')}.`] : []),
  ];
  const rows: Cell[][] = [
    ['Total return', gainOrLoss(performance.totalReturn)],
    ['Expected from the backtest', { estimate: expected.q50, low: expected.q05, high: expected.q95 }],
    ['Holding', gainOrLoss(performance.benchmarkReturn)],
    ['Max drawdown', { value: performance.maxDrawdown, format: 'percent' }],
    ['Average exposure', { value: performance.averageExposure, format: 'percent' }],
    ['Equity', { value: performance.finalEquity, format: 'money' }],
    ['Closed trades', { value: performance.closedTrades, format: 'whole' }],
    ['Still open', { value: trades.length - performance.closedTrades, format: 'whole' }],
  ];
  return [
    { kind: 'text', title: reading, text },
    { kind: 'table', columns: [{ title: '' }, { title: 'Paper account', format: 'signedPercent' }], rows },
  ];
}

export function paperAccountChart({ history }: PaperAccount): Block {
  const x = history.map(({ date }) => date);
  const line = (name: string, field: 'return' | 'benchmarkReturn' | 'q05' | 'q95', muted = false) => ({
    name,
    x,
    y: history.map((close) => close[field]),
    muted,
  });
  return {
    kind: 'lines',
    title: 'The paper account against the expected range',
    note: 'At any one date, the backtest would expect the return to lie between its low and its high 9 times in 10.',
    y: { format: 'percent' },
    series: [
      line('Paper account', 'return'),
      line('Holding', 'benchmarkReturn', true),
      line('Expected, high', 'q95'),
      line('Expected, low', 'q05'),
    ],
  };
}
