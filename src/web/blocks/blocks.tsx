import type { ComponentChildren, FunctionComponent } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { formatted } from '../../report/cells.ts';
import type { Block, Document, FactsBlock, PricesBlock, TextBlock } from '../../report/document.ts';
import { Bars, Histogram } from '../charts/bars.tsx';
import { Plot } from '../charts/plot.tsx';
import { PriceChart } from '../charts/price-chart.tsx';
import { timeOf } from '../charts/scale.ts';
import { Bullets, Button, Callout, Card, Leaks, PageSection, PageTitle } from '../parts/layout.tsx';
import { Term } from '../parts/term.tsx';
import { Confusion } from './confusion.tsx';
import { HeatMap } from './heat-map.tsx';
import { TableView } from './table.tsx';
import { Tree } from './tree.tsx';
import { VerdictCards } from './verdict.tsx';

const Text = ({ text }: TextBlock) => <Bullets items={[text].flat()} />;

export function Code({ code }: { code: string }) {
  const [copied, setCopied] = useState<string>();
  return (
    <div class="code">
      <pre>{code}</pre>
      <Button onClick={() => navigator.clipboard.writeText(code).then(() => setCopied(code))}>
        {copied === code ? 'Copied' : 'Copy'}
      </Button>
    </div>
  );
}

function Prices({ dates, close, signals }: PricesBlock) {
  const bars = useMemo(
    () => ({ time: Float64Array.from(dates, timeOf), close: Float64Array.from(close), signal: signals }),
    [dates],
  );
  return dates.length > 0 ? <PriceChart bars={bars} /> : null;
}

function Facts({ facts }: FactsBlock) {
  return (
    <dl class="facts">
      {facts.map(([title, value, format, help]) => (
        <div key={title}>
          <dt>
            <Term name={title} help={help} />
          </dt>
          <dd>{formatted(value, format)}</dd>
        </div>
      ))}
    </dl>
  );
}

const VIEWS: { [Kind in Block['kind']]: FunctionComponent<Block & { kind: Kind }> } = {
  text: Text,
  table: TableView,
  facts: Facts,
  verdict: VerdictCards,
  bars: Bars,
  lines: Plot,
  scatter: Plot,
  histogram: Histogram,
  prices: Prices,
  confusion: Confusion,
  'heat-map': HeatMap,
  tree: Tree,
  code: Code,
};

function BlockView({ block }: { block: Block }) {
  const View = VIEWS[block.kind] as FunctionComponent<Block>;
  const { title, note, half } = block;
  if (block.kind === 'verdict') return <View {...block} />;
  if (block.kind === 'text' && block.tone) {
    return (
      <Callout tone={block.tone} title={title}>
        <View {...block} />
      </Callout>
    );
  }
  return (
    <Card title={title} note={note} half={half}>
      <View {...block} />
    </Card>
  );
}

/** Skips what is false, so that a list can hold conditions. */
export function Blocks({ blocks }: { blocks: readonly (Block | false | undefined)[] }) {
  return <>{blocks.map((block, i) => block && <BlockView key={i} block={block} />)}</>;
}

export function DocumentSections({ sections }: Pick<Document, 'sections'>) {
  return (
    <>
      {sections.map((section, i) => (
        <PageSection key={i} id={`section-${i}`} title={section.title} text={section.text}>
          <Blocks blocks={section.blocks} />
        </PageSection>
      ))}
    </>
  );
}

export function DocumentView({ document, children }: { document: Document; children?: ComponentChildren }) {
  const { title, lead, leaks, sections } = document;
  return (
    <>
      <PageTitle title={title}>{children}</PageTitle>
      <Leaks leaks={leaks} />
      <p class="lead">{lead}</p>
      <DocumentSections sections={sections} />
    </>
  );
}
