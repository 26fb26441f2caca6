import { useEffect, useRef, useState } from 'preact/hooks';
import { counted } from '../../core/words.ts';
import type { Choices, PricesRead, Upload } from '../../report/api-types.ts';
import { inspectedTable, warningsBlock } from '../../report/price-blocks.ts';
import { READING_OPTIONS } from '../../report/wording.ts';
import { Blocks } from '../blocks/blocks.tsx';
import { Fields } from '../forms/fields.tsx';
import { useLoaded } from '../parts/hooks.ts';
import { Button, Callout, Card, Empty, PageSection, PageTitle, Waiting } from '../parts/layout.tsx';
import { pageLink, post, useAction } from './api.ts';
import { type ChangeDraft, type Draft, defaultRequest, type Prices, pricesOf, startJob } from './draft.ts';
import { Chips, DropZone, TickerBox, withFiles } from './prices-input.tsx';
import { Steps } from './progress.tsx';

/** A debounce, so that the prices are not read again at each keystroke in an option. */
const PAUSE_MS = 250;

export interface DraftProps {
  readonly draft: Draft;
  readonly change: ChangeDraft;
  readonly choices: Choices;
}

/** Reading stops as soon as its answer is no longer wanted. */
export function useInspection(draft: Draft) {
  const request = defaultRequest(draft);
  const reading = useRef<AbortController>(undefined);
  useEffect(() => () => reading.current?.abort(), []);
  return useLoaded(async () => {
    reading.current?.abort();
    if (pricesOf(draft).length === 0) return undefined;
    reading.current = new AbortController();
    const { signal } = reading.current;
    await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
    return post<PricesRead>('inspect', request, signal);
  }, [JSON.stringify(request)]);
}

function Findings({ read, draft }: { read: PricesRead; draft: Draft }) {
  const { symbols, warnings } = read;
  const { isBusy, error, act } = useAction();
  return (
    <>
      <div class="card next">
        <div>
          <h3>{counted(symbols.length, 'stock')} ready</h3>
          <p class="note">
            {warnings.length > 0 && 'First read what was wrong with the prices, below. '}
            The default study tests itself on the past, then gives the latest signals.
          </p>
        </div>
        <div class="row">
          <a class="button" href={pageLink('setup')}>
            Set up
          </a>
          <Button look="primary" disabled={isBusy} onClick={() => act(() => startJob(defaultRequest(draft)))}>
            Run the default study
          </Button>
        </div>
      </div>
      {error && <Callout tone="bad">{error}</Callout>}
      <Blocks blocks={[warningsBlock(warnings), inspectedTable(read)]} />
    </>
  );
}

export function ReadingOptions({ draft, change, choices: { schema } }: DraftProps) {
  const [hasOptions] = useState(Object.keys(draft.data).length > 0);
  return (
    <details open={hasOptions}>
      <summary>Reading options, for a file that was refused or misread</summary>
      <div class="fields">
        <Fields
          context={{ root: schema, problems: [] }}
          path={['data']}
          schema={schema.properties?.data ?? {}}
          names={READING_OPTIONS}
          shown={Infinity}
          value={draft.data}
          onChange={(data = {}) => change({ data })}
        />
      </div>
    </details>
  );
}

function Inspection(props: DraftProps) {
  const { draft, change } = props;
  const { value, error, isPending } = useInspection(draft);
  // How one set of files was read must not carry over to the next.
  const remove = (left: Partial<Prices>) =>
    change({ ...left, ...(pricesOf({ ...draft, ...left }).length === 0 && { data: {} }) });
  // On a phone, all this is under the fold.
  useEffect(
    () => document.querySelector('#read :is(.next, .callout)')?.scrollIntoView({ block: 'nearest' }),
    [value, error],
  );
  return (
    <PageSection id="read" title="What was read">
      <Chips prices={draft} onChange={remove} />
      {isPending && <Waiting>Reading the prices…</Waiting>}
      {error && (
        <Callout tone="bad" title="These prices could not be read">
          {error}
          {error.includes(' --') && <p class="note">The options that it names are under Reading options, below.</p>}
        </Callout>
      )}
      {value && !isPending && <Findings read={value} draft={draft} />}
      <div class="card">
        <ReadingOptions {...props} />
      </div>
    </PageSection>
  );
}

export function StartPage(props: DraftProps) {
  const { draft, change } = props;
  const demo = useAction();
  const addDemo = async () => change({ files: withFiles(draft.files, [await post<Upload>('demo')]) });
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
          note="CSV, Excel, Parquet or JSON, as your broker or website gave them. They stay on this machine."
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
