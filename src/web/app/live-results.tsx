import type { DailySignals } from '../../live/daily-view.ts';
import type { Tracking } from '../../live/track-record.ts';
import type { RefreshJob } from '../../report/api-types.ts';
import { textBlocks } from '../../report/cells.ts';
import { modelWords, orderBlocks, outcomesTable, problemBlocks, trackBlocks } from '../../report/daily-blocks.ts';
import { dailyCsv } from '../../report/daily-csv.ts';
import { paperAccountBlocks, paperAccountChart } from '../../report/paper-account-blocks.ts';
import { warningsBlock } from '../../report/price-blocks.ts';
import { riskOfOrdersBlocks } from '../../report/risk-blocks.ts';
import { Blocks } from '../blocks/blocks.tsx';
import { Button, Callout, Card, PageSection } from '../parts/layout.tsx';
import { saveCsv } from '../parts/save-file.ts';
import { SignalsTable } from '../run/signals.tsx';
import type { StockSource } from '../run/stocks.tsx';
import { isRunning, JobProgress } from './progress.tsx';

type Linking = Pick<StockSource, 'linkTo'>;

function SaveCsv({ fresh }: { fresh: DailySignals }) {
  const what = fresh.account ? 'orders' : 'signals';
  const save = () => saveCsv(`${what}-${fresh.asOf}`, dailyCsv(fresh));
  return (
    <div class="row">
      <Button onClick={save}>Save the {what} as CSV</Button>
    </div>
  );
}

function Fresh({ fresh, linkTo }: Linking & { fresh: DailySignals }) {
  const { notices, warnings, act, log, model, account } = fresh;
  const unlogged = `These signals were not logged, so the track record will not score them. ${log.error}`;
  const remarks = log.error ? [...notices, unlogged] : notices;
  return (
    <PageSection title="Refreshed signals" text={`${act.text} ${modelWords(model)}`}>
      <Blocks blocks={[...problemBlocks(fresh), ...textBlocks(remarks, { tone: 'warning' })]} />
      <SignalsTable record={fresh} linkTo={linkTo}>
        {account && <Blocks blocks={[...orderBlocks(account), ...riskOfOrdersBlocks(fresh.risk)]} />}
        <SaveCsv fresh={fresh} />
      </SignalsTable>
      {warnings.length > 0 && <Blocks blocks={[warningsBlock(warnings)]} />}
    </PageSection>
  );
}

function Tracked({ record }: { record: Tracking }) {
  const paper = record.paperAccount;
  const remarks = textBlocks(record.notices, { tone: 'muted' });
  return (
    <PageSection title="Track record">
      <Blocks
        blocks={[
          ...remarks,
          ...trackBlocks(record),
          ...paperAccountBlocks(paper),
          paper !== null && paper.bars > 0 && paperAccountChart(paper),
          record.outcomes.length > 0 && outcomesTable(record),
        ]}
      />
    </PageSection>
  );
}

/** A refresh's progress, then its answer or its refusal. */
export function Refreshed({ job, path, linkTo }: Linking & { job: RefreshJob; path: string }) {
  if (isRunning(job)) {
    return (
      <Card>
        <JobProgress status={job} path={path} />
      </Card>
    );
  }
  if (!job.result) return <Callout tone={job.error ? 'bad' : 'muted'}>{job.error ?? 'Cancelled.'}</Callout>;
  return job.kind === 'signals' ? <Fresh fresh={job.result} linkTo={linkTo} /> : <Tracked record={job.result} />;
}
