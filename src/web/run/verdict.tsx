import { capitalised, counted } from '../../core/words.ts';
import { exists } from '../../report/figures.ts';
import {
  intervalWords,
  QUESTION_TITLES,
  STATUS_TONES,
  STATUS_WORDS,
  widenedWords,
} from '../../report/verdict-words.ts';
import type { Summary } from '../../study/summary.ts';
import type { Finding, Question, Status } from '../../verdict/verdict.ts';
import { Callout, PageSection } from '../parts/layout.tsx';
import { Term } from '../parts/term.tsx';

export const QUESTIONS: Readonly<Record<Question, string>> = {
  size: 'Does it foresee how far prices move?',
  direction: 'Does it foresee which way?',
  profit: 'Does it beat holding, after costs?',
};

export const QUESTION_NAMES = Object.keys(QUESTIONS) as Question[];

const MARKS: Readonly<Record<Status, string>> = { supported: '✓', unproven: '?', worse: '✕', 'too-little-data': '–' };

export function StatusBadge({ status }: { status: Status }) {
  return (
    <span class={`badge ${STATUS_TONES[status]}`}>
      <span aria-hidden="true">{MARKS[status]}</span> {capitalised(STATUS_WORDS[status])}
    </span>
  );
}

/** Zero is in the middle, so whether the interval clears it shows at a glance. */
function IntervalPicture({ estimate, low, high, status }: Finding) {
  const reach = 1.15 * Math.max(Math.abs(low), Math.abs(high), Math.abs(estimate)) || 1;
  const at = (value: number) => `${50 + (50 * value) / reach}%`;
  return (
    <svg class={`interval-picture ${STATUS_TONES[status]}`} width="100%" height="46" aria-hidden="true">
      <line class="track" x1="1%" x2="99%" y1="14" y2="14" />
      <line class="span" x1={at(low)} x2={at(high)} y1="14" y2="14" />
      <line class="zero" x1="50%" x2="50%" y1="2" y2="26" />
      <circle cx={at(estimate)} cy="14" r="6" />
      <text x="0" y="41">
        worse
      </text>
      <text x="50%" y="41" text-anchor="middle">
        no edge
      </text>
      <text x="100%" y="41" text-anchor="end">
        better
      </text>
    </svg>
  );
}

function FindingCard({ question, record: { findings } }: { question: Question; record: Summary }) {
  const finding = findings[question];
  const help = `The ${finding.measure}. The interval is the range that luck leaves open; a finding is supported only if all of it is above zero.`;
  return (
    <div class="card finding">
      <div class="row">
        <h3>{QUESTION_TITLES[question]}</h3>
        <StatusBadge status={finding.status} />
      </div>
      <p class="note">{QUESTIONS[question]}</p>
      <p class="answer">{finding.summary}</p>
      {exists(finding.low) && (
        <>
          <IntervalPicture {...finding} />
          <p class="figure">
            <Term name={intervalWords(question, finding)} help={help} />
          </p>
        </>
      )}
    </div>
  );
}

export function Verdict({ record, dataLink }: { record: Summary; dataLink: string }) {
  const { trials, notices, warnings } = record;
  return (
    <PageSection id="verdict" title="Verdict" text={widenedWords(trials)}>
      <div class="thirds">
        {QUESTION_NAMES.map((question) => (
          <FindingCard key={question} question={question} record={record} />
        ))}
      </div>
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
