import { formatTime } from './time.ts';

// The one kind of warning, and how any message names an option. See docs/notices.md.

/** High: the result may be wrong. Medium: it is affected. Low: worth knowing. */
export type Severity = 'high' | 'medium' | 'low';

/** Something that a result should not be read without. */
export interface Notice {
  /** In kebab-case. Unlike the message, it stays the same from release to release. */
  readonly code: string;
  readonly severity: Severity;
  readonly message: string;
  /** The option that cures it, as the library spells it. */
  readonly option?: string;
  readonly symbol?: string;
  readonly date?: string | null;
}

/** The options that messages name. Every shell has a wording for each. */
export const NAMED_OPTIONS =
  `cash force out plugins port prices refit rows rule set signals space strict sweep testFrom weights
  data.columns
  data.dateOrder data.decimal data.encoding data.exchanges data.from data.ownColumns data.sectors data.series
  data.sheet data.source data.timeZone data.to`.split(/\s+/);
const NAMED_FUNCTIONS = ['fetchPrices', 'run', 'serveQueue', 'signals'];

/** `name`, `name: value`, `name.key: value` or, of a function, `name(value)`. */
export interface Mention {
  readonly name: string;
  readonly key?: string;
  readonly value?: string;
}

export type Wording = (mention: Mention) => string;

// A mention is a word within a sentence. Quoted text is matched first so as to pass over it, since it is the user's.
const MENTION = new RegExp(
  `"(?:[^"\\\\\\n]|\\\\.)*"|(?<=\\S )\`(?:(${NAMED_OPTIONS.join('|').replaceAll('.', '\\.')})(?:\\.(\\w+))?(?:: ([^\`]+))?|(${NAMED_FUNCTIONS.join('|')})\\(([^\`]*)\\))\`(?!\\.?\\w)`,
  'g',
);

/** The text with each option that it names put in a shell's own words. */
export function reword(text: string, wording: Wording): string {
  if (!text.includes('`')) return text;
  return text.replace(MENTION, (quoted, option, key, value, called, args) =>
    option || called ? wording({ name: option ?? called, key, value: value ?? args }) : quoted,
  );
}

const NOT_MESSAGES = new Set([
  'symbol',
  'source',
  'folder',
  'path',
  'command',
  'config',
  'yaml',
  'description',
  'name',
]);

/** A replacer for JSON.stringify that rewords every message. */
export const rewording = (wording: Wording) => (key: string, value: unknown) =>
  typeof value === 'string' && !NOT_MESSAGES.has(key) ? reword(value, wording) : value;

/** The first option that the message names is taken as its cure. `more` holds such fields as `symbol` and `date`. */
export function notice<More extends object = object>(code: string, severity: Severity, message: string, more?: More) {
  const option = message.includes('`') && [...message.matchAll(MENTION)].find(([, name]) => name)?.[1];
  return { ...more, code, severity, message, ...(option && { option }) } as Notice & More;
}

/** Notices of one severity, from each code's message. A code whose message is absent or false has nothing to say. */
export function noticesOf<More extends object = object>(
  severity: Severity,
  messages: Readonly<Record<string, string | false | undefined>>,
  more?: More,
) {
  return Object.entries(messages).flatMap(([code, message]) => (message ? notice(code, severity, message, more) : []));
}

/** A notice about a stock's prices or, with no symbol, about them all. `time` is that of the first bar concerned. */
export const dataWarning = (code: string, severity: Severity, message: string, symbol = '', time?: number) =>
  notice(code, severity, message, { symbol, date: time === undefined ? null : formatTime(time) });

export const messagesOf = (notices: readonly Notice[]) => notices.map(({ message }) => message);

/** A leak is a notice that the result could not have been traded. */
export const leak = (code: string, message: string) => notice(`leak-${code}`, 'high', message);
export const isLeak = ({ code }: Notice) => code.startsWith('leak-');

/** How a result lists its notices. */
export interface Notices {
  /** Why the result could not have been traded. Wherever it shows, so must these. */
  readonly leaks: readonly string[];
  /** What was decided for the user, and what may flatter the result. */
  readonly notices: readonly string[];
  /** Both in full. */
  readonly noticeDetails: readonly Notice[];
}

export function listed(noticeDetails: readonly Notice[]): Notices {
  const notices = messagesOf(noticeDetails.filter((one) => !isLeak(one)));
  return { leaks: messagesOf(noticeDetails.filter(isLeak)), notices, noticeDetails };
}
