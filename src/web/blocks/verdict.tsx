import { capitalised } from '../../core/words.ts';
import { exists } from '../../report/cells.ts';
import type { VerdictBlock } from '../../report/document.ts';
import { type Answer, answersOf, STATUS_TONES, STATUS_WORDS } from '../../report/verdict-blocks.ts';
import type { Finding, Status } from '../../verdict/verdict.ts';
import { Term } from '../parts/term.tsx';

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

function AnswerCard(finding: Answer) {
  const { asks, title, interval } = finding;
  const help = `The ${finding.measure}. The interval is the range that luck leaves open; a finding is supported only if all of it is above zero.`;
  return (
    <div class="card finding">
      <div class="row">
        <h3>{title}</h3>
        <StatusBadge status={finding.status} />
      </div>
      <p class="note">{asks}</p>
      <p class="answer">{finding.summary}</p>
      {exists(finding.low) && (
        <>
          <IntervalPicture {...finding} />
          <p class="figure">
            <Term name={interval} help={help} />
          </p>
        </>
      )}
    </div>
  );
}

export function VerdictCards({ findings }: VerdictBlock) {
  const answers = answersOf(findings);
  return (
    <div class={answers.length < 3 ? 'thirds stretched' : 'thirds'}>
      {answers.map((answer) => (
        <AnswerCard key={answer.question} {...answer} />
      ))}
    </div>
  );
}
