import { Fragment, render } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import type { ReportContent, RunView } from '../../report/run/run-detail.ts';
import { DocumentView } from '../blocks/blocks.tsx';
import { MaxUnfoldedRows } from '../blocks/table.tsx';
import { useEvent } from '../parts/hooks.ts';
import { Page } from '../parts/layout.tsx';
import { RunTitle, sectionsOf } from '../run/sections.tsx';
import type { StockSource } from '../run/stocks.tsx';
import { restorePlace } from './place.ts';

const MAX_UNFOLDED_ROWS = 12;

/** The position of the stock that the address names, or NaN. */
const linkedStock = () => Number(/^#stock-(\d+)$/.exec(location.hash)?.[1]);
const linkedPart = () => document.getElementById(location.hash.slice(1));

/** The page's content comes first, then the charts. Each is JSON, gzipped, in base 64. */
function unpack<Value>(position: number): Promise<Value> {
  const text = document.querySelectorAll('script[type="text/plain"]')[position].textContent;
  const bytes = Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream('gzip'))).json();
}

/** With somewhere for each stock's link to lead, the browser itself scrolls, moves the focus and goes Back. */
const StockAnchors = ({ count }: { count: number }) => (
  <div class="anchors">
    {Array.from({ length: count }, (_, i) => (
      <div key={i} id={`stock-${i}`} tabIndex={-1} />
    ))}
  </div>
);

function RunReport({ run, charted }: { run: RunView; charted: readonly string[] }) {
  const [chosen, choose] = useState(() => charted[linkedStock()]);
  const positions = useMemo(() => new Map(charted.map((symbol, i) => [symbol, i])), [charted]);
  useEvent(window, 'hashchange', () => {
    if (linkedStock() >= 0) choose(charted[linkedStock()]);
  });
  const source: StockSource = {
    symbols: charted,
    dataLink: '#data',
    chosen,
    choose: (symbol) => {
      history.replaceState(null, '', source.linkTo(symbol));
      choose(symbol);
    },
    load: (symbol) => unpack(1 + (positions.get(symbol) as number)),
    linkTo: (symbol) => (positions.has(symbol) ? `#stock-${positions.get(symbol)}` : undefined),
  };
  const sections = sectionsOf(run.record);
  return (
    <Page links={sections.map(({ id, title }) => ({ href: `#${id}`, title }))}>
      <RunTitle record={run.record} />
      <MaxUnfoldedRows value={MAX_UNFOLDED_ROWS}>
        {sections.map(({ id, View }) => (
          <Fragment key={id}>
            {id === 'stocks' && <StockAnchors count={charted.length} />}
            <View view={run} source={source} />
          </Fragment>
        ))}
      </MaxUnfoldedRows>
    </Page>
  );
}

function Report({ content }: { content: ReportContent }) {
  if ('run' in content) return <RunReport {...content} />;
  return (
    <Page links={content.document.sections.map(({ title }, i) => ({ href: `#section-${i}`, title }))}>
      <DocumentView document={content.document} />
    </Page>
  );
}

unpack<ReportContent>(0).then((content) => {
  render(<Report content={content} />, document.getElementById('page') as HTMLElement);
  restorePlace(linkedPart);
});
