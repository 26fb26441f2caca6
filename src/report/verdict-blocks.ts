import { threePlaces, twoPlaces, whole } from '../core/format.ts';
import type { Judgement } from '../study/judge-signals.ts';
import type { Finding, Question, Status } from '../verdict/verdict.ts';
import type { Block, Tone, VerdictBlock } from './document.ts';

export const QUESTION_TITLES: Readonly<Record<Question, string>> = {
  size: 'Size',
  direction: 'Direction',
  profit: 'Profit',
};

export const QUESTIONS: Readonly<Record<Question, string>> = {
  size: 'Does it foresee how far prices move?',
  direction: 'Does it foresee which way?',
  profit: 'Does it beat holding, after costs?',
};

export const QUESTION_NAMES = Object.keys(QUESTIONS) as Question[];

export const STATUS_WORDS: Readonly<Record<Status, string>> = {
  supported: 'supported',
  unproven: 'unproven',
  worse: 'worse',
  'too-little-data': 'too little data',
};

export const STATUS_TONES: Readonly<Record<Status, Tone>> = {
  supported: 'good',
  unproven: 'warning',
  worse: 'bad',
  'too-little-data': 'muted',
};

const DIRECTION_WARNINGS: Readonly<Record<Status, string | undefined>> = {
  supported: undefined,
  unproven: 'Direction is unproven: these buys and sells have not been shown to beat a coin toss.',
  worse: 'Direction tested worse than chance: do not act on these buys and sells.',
  'too-little-data': 'Direction is unproven: there was too little data to test these buys and sells.',
};

/** What stands beside a verdict that earlier trials have made stricter. */
export function widenedWords(trials: number): string | undefined {
  if (trials > 1)
    return `The verdict's intervals are widened to allow for the ${whole(trials)} studies tried on these prices.`;
  return undefined;
}

/** The same, to end a heading or a sentence. */
export const allowingWords = (trials: number) => (trials > 1 ? `, allowing for ${whole(trials)} studies tried` : '');

export type Verdicts = Pick<Judgement, 'verdict' | 'trials'>;

/** What stands above any table of signals, unless direction is supported. */
export function directionWarning({
  verdict: { direction },
  trials,
}: Verdicts): { kind: 'text'; tone: Tone; text: string }[] {
  const warning = direction && DIRECTION_WARNINGS[direction];
  const text = `${warning} ${widenedWords(trials) ?? ''}`.trim();
  return warning ? [{ kind: 'text', tone: direction === 'worse' ? 'bad' : 'warning', text }] : [];
}

/** Such as "0.031 (95% interval 0.012 to 0.050)". Empty without an interval. */
function intervalWords(question: Question, { estimate, low, high, confidence }: Finding): string {
  const figure = question === 'profit' ? twoPlaces : threePlaces;
  const level = Number((100 * confidence).toPrecision(confidence > 0.999 ? 6 : 3));
  return Number.isFinite(low) ? `${figure(estimate)} (${level}% interval ${figure(low)} to ${figure(high)})` : '';
}

/** Each finding that is present, with the words that every view of a verdict uses. */
export function answersOf(findings: VerdictBlock['findings']) {
  return QUESTION_NAMES.flatMap((question) => {
    const finding = findings[question];
    if (!finding) return [];
    const asks = finding.yardstick === 'cash' ? 'Does it beat cash, after costs?' : QUESTIONS[question];
    const words = { asks, title: QUESTION_TITLES[question], answer: STATUS_WORDS[finding.status] };
    return {
      ...finding,
      ...words,
      question,
      tone: STATUS_TONES[finding.status],
      interval: intervalWords(question, finding),
    };
  });
}

export type Answer = ReturnType<typeof answersOf>[number];

/** Give it only the findings that apply: a backtest of someone's own signals has none on size. */
export function verdictBlocks(findings: VerdictBlock['findings']): Block[] {
  return [{ kind: 'verdict', findings }];
}

export const leakBlocks = (leaks: readonly string[]): Block[] =>
  leaks.map((leak) => ({ kind: 'text', tone: 'bad', text: `LEAKS THE FUTURE: ${leak}` }));
