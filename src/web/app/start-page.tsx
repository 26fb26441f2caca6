import { useEffect } from 'preact/hooks';
import { counted } from '../../core/words.ts';
import type { Preflight, Upload } from '../../report/api-types.ts';
import { inspectedTable, warningsBlock } from '../../report/price-blocks.ts';
import { Blocks } from '../blocks/blocks.tsx';
import { Bullets, Button, Callout, Card, Empty, PageSection, PageTitle, Waiting } from '../parts/layout.tsx';
import { pageLink, post, useAction } from './api.ts';
import { type Draft, type DraftProps, defaultRequest, pricesOf, startJob } from './draft.ts';
import { withFiles } from './file-list.ts';
import { ReadingOptions, RefusedFiles, useInspection } from './inspection.tsx';
import { JobChoices } from './launch/job-links.tsx';
import { Chips, DropZone, TickerBox } from './prices-input.tsx';
import { Steps } from './progress.tsx';

function Headline({ read: { symbols, warnings, refused }, reasons }: { read: Preflight; reasons: readonly string[] }) {
  if (reasons.length > 0) {
    return (
      <div role="alert">
        <h3 class="bad">The default study cannot run on these prices</h3>
        <Bullets items={reasons} />
      </div>
    );
  }
  const nextStep =
    refused.length > 0
      ? 'A study can run once the other files are mended or left out.'
      : 'The default study tests itself on the past, then gives the latest signals.';
  return (
    <div>
      <h3>{counted(symbols.length, 'stock')} ready</h3>
      <p class="note">
        {warnings.length > 0 && 'First read what was wrong with the prices, below. '}
        {nextStep}
      </p>
    </div>
  );
}

function Findings({ read, draft }: { read: Preflight; draft: Draft }) {
  const { isBusy, error, act } = useAction();
  const reasons = read.obstacle ? [read.obstacle] : read.problems;
  const canRun = reasons.length + read.refused.length === 0;
  return (
    <>
      <div class="card next">
        <Headline read={read} reasons={reasons} />
        <div class="row">
          <a class="button" href={pageLink('setup')}>
            Set up
          </a>
          <Button
            look="primary"
            disabled={isBusy || !canRun}
            onClick={() => act(() => startJob(defaultRequest(draft)))}
          >
            Run the default study
          </Button>
        </div>
      </div>
      {error && <Callout tone="bad">{error}</Callout>}
      <Blocks blocks={[(canRun || read.warnings.length > 0) && warningsBlock(read.warnings)]} />
      {!read.obstacle && <JobChoices />}
      <Blocks blocks={[inspectedTable(read)]} />
    </>
  );
}

function Inspection(props: DraftProps) {
  const { draft, change } = props;
  const { value, error, isPending } = useInspection(draft);
  const read = isPending ? undefined : value;
  // On a phone, all this is under the fold.
  useEffect(
    () => document.querySelector('#read :is(.next, .callout)')?.scrollIntoView({ block: 'nearest' }),
    [value, error],
  );
  return (
    <PageSection id="read" title="What was read">
      <Chips prices={draft} onChange={change} refused={read?.refused} />
      {isPending && <Waiting>Reading the prices…</Waiting>}
      {error && (
        <Callout tone="bad" title="These prices could not be read">
          {error}
        </Callout>
      )}
      <RefusedFiles {...props} refused={read?.refused} />
      {read && read.symbols.length > 0 && <Findings read={read} draft={draft} />}
      <div class="card">
        <ReadingOptions {...props} refused={value?.refused} />
      </div>
    </PageSection>
  );
}

export function StartPage(props: DraftProps) {
  const { draft, change } = props;
  const demo = useAction();
  const addDemo = async () =>
    change({ files: withFiles(draft.files, [{ ...(await post<Upload>('demo')), isDemo: true }]) });
  return (
    <>
      <Steps current="Prices" />
      <PageTitle
        title="Start with your prices"
        text="treecast turns them into buy, hold and sell signals, trades those on the past, and tells you plainly whether to trust them."
      />
      <div class="thirds sources">
        <Card title="Type tickers" note="As Yahoo Finance writes them. Their daily prices are downloaded.">
          <TickerBox prices={draft} onChange={change} />
        </Card>
        <Card
          title="Use your own files"
          note="CSV, Excel, Parquet or JSON, as your broker or website gave them, or a study.yaml. They stay on this machine."
        >
          <DropZone prices={draft} onChange={change} />
        </Card>
        <Card title="Just look around" note="Twenty years of the S&P 500 index come with treecast.">
          <Button onClick={() => demo.act(addDemo)}>Try the demo</Button>
        </Card>
      </div>
      {demo.error && <Callout tone="bad">{demo.error}</Callout>}
      {pricesOf(draft).length > 0 ? (
        <Inspection {...props} />
      ) : (
        <Empty>
          What was read, and anything wrong with it, shows here before anything runs.
          <br />
          You can also <a href={pageLink('setup')}>replicate a published study</a> on its own tickers.
        </Empty>
      )}
    </>
  );
}
