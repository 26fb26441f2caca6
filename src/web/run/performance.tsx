import { useMemo } from 'preact/hooks';
import { percent, whole } from '../../core/format.ts';
import type { PeriodReturn } from '../../metrics/returns.ts';
import { formatted } from '../../report/cells.ts';
import { attributionBlocks, exposureBlocks } from '../../report/run/attribution-blocks.ts';
import {
  type BacktestSummary,
  backtestOf,
  benchmarksTable,
  costFacts,
  equityBlocks,
  flagBlocks,
  KEY_METRICS,
  riskBlocks,
  sharpeConfidenceFacts,
  tradingFacts,
  yardstickBenchmark,
} from '../../report/run/performance-blocks.ts';
import type { RunView } from '../../report/run/run-detail.ts';
import { readableTimes } from '../../report/run-words.ts';
import { Blocks } from '../blocks/blocks.tsx';
import { shade } from '../blocks/confusion.tsx';
import { Card, PageSection } from '../parts/layout.tsx';
import { Term } from '../parts/term.tsx';
import type { StockSource } from './stocks.tsx';
import { TradeList } from './trades.tsx';

const MONTHS = 'Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec'.split(' ');
/** The monthly return that gets the strongest colour. */
const STRONG_MONTH = 0.1;

function KeyFigures(backtest: BacktestSummary) {
  const benchmark = yardstickBenchmark(backtest);
  return (
    <div class="quarters">
      {KEY_METRICS.map(({ title, field, format }) => (
        <div key={field} class="card stat">
          <Term name={title} />
          <b>{formatted(backtest.performance[field], format)}</b>
          <span>
            {benchmark.title} {formatted(benchmark[field], format)}
          </span>
        </div>
      ))}
    </div>
  );
}

function MonthCell({ month }: { month?: PeriodReturn }) {
  if (!month) return <td />;
  return (
    <td
      style={shade(month.return < 0 ? 'bad' : 'good', Math.abs(month.return) / STRONG_MONTH)}
      title={`Holding: ${percent(month.benchmarkReturn)}`}
    >
      {percent(month.return)}
    </td>
  );
}

function MonthlyReturns({ monthly, yearly }: BacktestSummary) {
  const months = new Map(monthly.map((month) => [month.period, month]));
  return (
    <div class="scroller">
      <table class="heat">
        <thead>
          <tr>
            <td />
            {[...MONTHS, 'Year', 'Holding'].map((title) => (
              <th key={title} scope="col">
                {title}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {yearly.map((year) => (
            <tr key={year.period}>
              <th scope="row">{year.period}</th>
              {MONTHS.map((name, i) => (
                <MonthCell key={name} month={months.get(`${year.period}-${String(i + 1).padStart(2, '0')}`)} />
              ))}
              <td>
                <b>{percent(year.return)}</b>
              </td>
              <td class="muted">{percent(year.benchmarkReturn)}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

export function Performance({ view, source }: { view: RunView; source: StockSource }) {
  const { record, trades, tradeCount } = view;
  const trading = backtestOf(record);
  const charts = useMemo(
    () => [
      ...equityBlocks(trading, view.curves),
      ...attributionBlocks(trading.attribution, trading.performance.totalReturn),
      ...exposureBlocks(view.curves),
    ],
    [view],
  );
  const confidence = sharpeConfidenceFacts(record.evidence.probabilisticSharpe, trading);
  const note =
    trades.length < tradeCount
      ? `The latest ${whole(trades.length)} of ${whole(tradeCount)}. All are in trades.csv.`
      : undefined;
  return (
    <PageSection
      id="performance"
      title="Performance"
      text={readableTimes(`Trading from ${trading.from} to ${trading.to}, after costs.`)}
    >
      <Blocks blocks={flagBlocks(trading)} />
      <KeyFigures {...trading} />
      <Blocks blocks={[...charts, benchmarksTable(trading)]} />
      <Card title="Monthly returns">
        <MonthlyReturns {...trading} />
      </Card>
      <Blocks
        blocks={[
          { kind: 'facts', title: 'Trading', half: true, facts: [...tradingFacts(trading), ...confidence] },
          { kind: 'facts', title: 'Costs', half: true, facts: costFacts(trading) },
        ]}
      />
      {trades.length > 0 && (
        <Card title="Trades" note={note}>
          <TradeList trades={trades} linkTo={source.linkTo} />
        </Card>
      )}
    </PageSection>
  );
}

export function Risks({ view: { record } }: { view: RunView }) {
  return (
    <PageSection
      id="risk"
      title="Risk"
      text="Six ways to lose money, as they showed in the test. The future can be worse than any of them."
    >
      <div class="thirds">
        <Blocks blocks={riskBlocks(backtestOf(record))} />
      </div>
    </PageSection>
  );
}
