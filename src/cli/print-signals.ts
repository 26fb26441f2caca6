import { signedPercent, threePlaces, wholePercent } from '../core/format.ts';
import type { LatestSignal } from '../forecast/latest-signals.ts';
import { classTitles } from '../report/run-words.ts';
import { directionWarning, type Verdicts } from '../report/verdict-words.ts';
import { plain } from './output.ts';
import { table } from './table.ts';
import { colors } from './terminal.ts';

export const SIGNAL_MARKS = { buy: colors.green('▲ buy'), hold: '· hold', sell: colors.red('▼ sell') };

/** The ranked table, under a warning unless direction is supported. Past `most` rows, the middle is left out. */
export function signalsTable(signals: readonly LatestSignal[], verdicts: Verdicts, most = Infinity): string {
  const isRegression = signals[0]?.expectedReturn !== undefined;
  const hasReasons = signals.some(({ reasons }) => reasons.length > 0);
  const rows = signals.map(({ symbol, date, signal, score, pSell, pHold, pBuy, expectedReturn, reasons }) => [
    plain(symbol),
    date,
    SIGNAL_MARKS[signal],
    threePlaces(score),
    ...(isRegression ? [signedPercent(expectedReturn)] : [pSell, pHold, pBuy].map(wholePercent)),
    plain(reasons[0]?.text ?? ''),
  ]);
  const [fall, rise] = classTitles(signals[0]);
  const figures = ['Score', ...(isRegression ? ['Expected'] : [fall, 'Neither', rise])];
  const head = ['Stock', 'As of', 'Signal', ...figures, hasReasons ? 'Main reason' : ''];
  const gap = head.map((_, column) => (column === 0 ? '…' : ''));
  if (rows.length > most) rows.splice(most / 2, rows.length - most, gap);
  const warning = directionWarning(verdicts);
  return (warning ? `  ${colors.yellow(warning)}\n` : '') + table(head, rows, [0, 1, 2, head.length - 1]);
}
