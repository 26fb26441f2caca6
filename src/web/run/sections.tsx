import type { ComponentChildren, FunctionComponent } from 'preact';
import { DAY } from '../../core/time.ts';
import { counted } from '../../core/words.ts';
import { findingsWithRanges } from '../../report/range-blocks.ts';
import { openingRanges } from '../../report/range-words.ts';
import type { RunView } from '../../report/run/run-detail.ts';
import {
  isIdea,
  isTested,
  labelInWords,
  readableTimes,
  type ShownSummary,
  spanInWords,
  stocksInWords,
} from '../../report/run-words.ts';
import { latestDate } from '../../report/signal-table.ts';
import { verdictBlocks, widenedWords } from '../../report/verdict-blocks.ts';
import { Blocks } from '../blocks/blocks.tsx';
import { timeOf } from '../charts/scale.ts';
import { Callout, Card, Leaks, PageSection, PageTitle } from '../parts/layout.tsx';
import { Data } from './data.tsx';
import { Evidence, Sweep } from './evidence.tsx';
import { Model } from './model.tsx';
import { Performance, Risks } from './performance.tsx';
import { SignalsTable } from './signals.tsx';
import { type StockSource, Stocks } from './stocks.tsx';

const MAX_FRESH_DAYS = 7;

interface Props {
  readonly view: RunView;
  readonly source: StockSource;
}

function Verdict({ record, dataLink }: { record: ShownSummary; dataLink: string }) {
  const { trials, notices, warnings } = record;
  return (
    <PageSection id="verdict" title="Verdict" text={widenedWords(trials)}>
      <Blocks blocks={verdictBlocks(isIdea(record) ? record.findings : findingsWithRanges(record))} />
      {notices.length + warnings.length > 0 && (
        <Callout tone="muted" title="Bear in mind">
          <ul>
            {notices.map((notice) => (
              <li key={notice}>{notice}</li>
            ))}
            {warnings.length > 0 && (
              <li>
                The checks on the prices made <a href={dataLink}>{counted(warnings.length, 'finding')}</a>.
              </li>
            )}
          </ul>
        </Callout>
      )}
    </PageSection>
  );
}

function Overview({ view: { record }, source }: Props) {
  const { signals, stocks } = record;
  const ranges = isIdea(record) ? [] : openingRanges(signals);
  const missing = signals.length > 0 ? stocks.length - signals.length : 0;
  const age = Math.floor((Date.now() - Math.max(...signals.map(({ date }) => timeOf(date)))) / DAY);
  const isOld = signals.length > 0 && age > MAX_FRESH_DAYS;
  const text = (isOld || missing > 0) && (
    <>
      {isOld && `These prices end ${counted(age, 'day')} ago, so the signals are not for today. `}
      {missing > 0 &&
        `${missing} of the ${stocks.length} stocks have none: their prices end earlier, or they were not forecast. `}
      {isOld && source.liveLink && <a href={source.liveLink}>Refresh them on newer prices</a>}
    </>
  );
  return (
    <>
      {ranges.length > 0 && (
        <Card title={`Likely range, as of ${readableTimes(latestDate(signals))}`}>
          {ranges.map((sentence) => (
            <p key={sentence} class="lead">
              {sentence}
            </p>
          ))}
        </Card>
      )}
      <Verdict record={record} dataLink={source.dataLink} />
      {(signals.length > 0 || !isIdea(record)) && (
        <PageSection id="signals" title="Latest signals" text={text}>
          <SignalsTable record={record} linkTo={source.linkTo} />
        </PageSection>
      )}
    </>
  );
}

/** What lies behind the verdict. */
function Detail({ view }: Props) {
  const { record } = view;
  return isIdea(record) ? <Evidence record={record} /> : <Model view={{ ...view, record }} />;
}

interface Part {
  readonly id: string;
  readonly title: string;
  readonly View: FunctionComponent<Props>;
  /** Default: always. */
  readonly applies?: (record: ShownSummary) => boolean;
}

const SECTIONS: readonly Part[] = [
  { id: 'verdict', title: 'Overview', View: Overview },
  {
    id: 'sweep',
    title: 'Sweep',
    View: ({ view }) => <Sweep record={view.record} />,
    applies: (record) => 'sweep' in record,
  },
  { id: 'stocks', title: 'Stocks', View: Stocks },
  { id: 'performance', title: 'Performance', View: Performance, applies: isTested },
  { id: 'risk', title: 'Risk', View: Risks, applies: isTested },
  { id: 'model', title: 'Model', View: Detail, applies: (record) => !isIdea(record) && isTested(record) },
  {
    id: 'evidence',
    title: 'Evidence',
    View: Detail,
    applies: (record) => isIdea(record) && 'bySignal' in record.evidence,
  },
  { id: 'data', title: 'Data', View: Data },
];

/** The parts of a run: the report shows them one after another, and the web app as tabs. */
export const sectionsOf = (record: ShownSummary) => SECTIONS.filter(({ applies }) => applies?.(record) ?? true);

export const runSubtitle = (record: ShownSummary) =>
  `${spanInWords(record.stocks)}. ${isIdea(record) ? `Tested: ${record.idea}` : labelInWords(record)}.`;

export function RunTitle({ record, children }: { record: ShownSummary; children?: ComponentChildren }) {
  return (
    <>
      <PageTitle title={stocksInWords(record.stocks)} text={runSubtitle(record)}>
        {children}
      </PageTitle>
      <Leaks leaks={record.leaks} />
    </>
  );
}
