import { counted } from '../../core/words.ts';
import type { Summary } from '../../study/summary.ts';
import { exists } from '../cells.ts';
import type { Block, Section } from '../document.ts';
import { findingsWithRanges } from '../range-blocks.ts';
import { openingRanges } from '../range-words.ts';
import { readableTimes, spanInWords, stocksInWords } from '../run-words.ts';
import { latestDate, signalBlocks } from '../signal-table.ts';
import { allowingWords, verdictBlocks } from '../verdict-blocks.ts';
import { scoresTable, signalOutcomesTable } from './model-blocks.ts';
import { accountsTable, backtestOf, keyCostFacts } from './performance-blocks.ts';

const MAX_SIGNALS = 10;

const uncaptioned = (block: Block): Block => ({ ...block, title: undefined, note: undefined });

function testSections(record: Summary): Section[] {
  const backtest = backtestOf(record);
  const { holding, atExposure, rebalanced } = backtest.benchmarks;
  return [
    {
      title: `Forecasts, ${backtest.from} to ${backtest.to}, in ${counted(record.folds.length, 'fold')}`,
      blocks: [scoresTable(record), signalOutcomesTable(record)].map(uncaptioned),
    },
    {
      title: 'Backtest, after costs',
      blocks: [
        accountsTable(backtest, [holding, atExposure, rebalanced]),
        { kind: 'facts', facts: keyCostFacts(backtest).filter(([, value]) => exists(value)) },
      ],
    },
  ];
}

/** A run in about one screen of text. */
export function runSections(record: Summary): Section[] {
  const { signals, folds, trials, stocks } = record;
  const title = `Verdict on ${stocksInWords(stocks)}, ${spanInWords(stocks)}${allowingWords(trials)}`;
  const latest = `Latest signals, as of ${latestDate(signals)}, for the next bar`;
  const ranges = openingRanges(signals);
  return [
    ...(ranges.length > 0
      ? [
          {
            title: `Likely range, as of ${readableTimes(latestDate(signals))}`,
            blocks: [{ kind: 'text' as const, text: ranges.join('\n') }],
          },
        ]
      : []),
    { title, blocks: verdictBlocks(findingsWithRanges(record)) },
    ...(folds.length > 0 ? testSections(record) : []),
    ...(signals.length > 0 ? [{ title: latest, blocks: signalBlocks(record, MAX_SIGNALS) }] : []),
  ];
}
