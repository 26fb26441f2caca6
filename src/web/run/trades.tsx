import { useMemo, useState } from 'preact/hooks';
import type { ShownTrade } from '../../report/run/chart-data.ts';
import { tradesTable } from '../../report/run/performance-blocks.ts';
import { TableView } from '../blocks/table.tsx';
import { timeOf } from '../charts/scale.ts';
import { useEvent } from '../parts/hooks.ts';

// The list and the chart may be on different tabs, so a pick waits here until its chart takes it.
const picks = new EventTarget();
let waiting: ShownTrade | undefined;

/** The dates of the trade that was last picked in this stock. */
export function usePickedTrade(symbol?: string) {
  const [, redraw] = useState({});
  useEvent(picks, 'pick', () => redraw({}));
  const [picked] = useState<{ symbol?: string; period?: { from: number; to: number } }>({});
  if (picked.symbol !== symbol) Object.assign(picked, { symbol, period: undefined });
  if (waiting && waiting.symbol === symbol) {
    picked.period = { from: timeOf(waiting.entryDate), to: timeOf(waiting.exitDate) };
    waiting = undefined;
  }
  return picked.period;
}

interface Props {
  readonly trades: readonly ShownTrade[];
  /** Where a stock's chart is. Absent when the trades are those of the chart on show. */
  readonly linkTo?: (symbol: string) => string | undefined;
}

/** Each trade's entry date leads to its place on the chart. */
export function TradeList({ trades, linkTo }: Props) {
  const table = useMemo(() => tradesTable(trades, { isOfOneStock: !linkTo }), [trades]);
  const pick = (position: number) => {
    const trade = trades[trades.length - 1 - position];
    const link = linkTo?.(trade.symbol);
    if (linkTo && !link) return;
    waiting = trade;
    if (link) location.hash = link;
    picks.dispatchEvent(new Event('pick'));
  };
  return <TableView {...table} pick={{ column: 'Entry', label: 'Show on the chart', onPick: pick }} />;
}
