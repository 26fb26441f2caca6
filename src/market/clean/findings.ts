import type { Severity } from '../../core/notice.ts';
import { dataWarning } from '../../core/notice.ts';
import { DAY, formatTime } from '../../core/time.ts';
import type { DataWarning } from '../market.ts';

const UNUSED = 'no label or trade uses the bar';

/** All that cleaning can report, by severity and code. `%s` stands for a detail of the case. */
const MESSAGES = {
  high: {
    'adjusted-close-jump':
      "The adjusted close jumps and the close does not; the close's own return is used, and labels across it are void",
    rescaled: `Prices turn %s; they are rescaled, and ${UNUSED}`,
    'ticker-reused':
      'The ticker returns after over a year at an unrelated price, so it is taken for a new company; the old one is %s',
    'unconfirmed-jump':
      'The price %s and volume does not confirm it; the move stays, but no label spans it and no order fills on it',
  },
  medium: {
    'bad-tick': 'The next bar undoes this jump, so it may be a bad tick; labels that use it are void',
    'close-outside-range':
      'The close is far outside the high and low; it is moved inside, and kept out of labels and trades',
    'jump-undone': 'This jump undoes an earlier one, so both may be false; labels across it are void',
    'jump-without-trading': `The price jumps with no trading to match; the last close is kept, and ${UNUSED}`,
    'long-break': 'Weeks of prices are missing before this bar; labels across the break are void',
    'scale-restored': 'Prices return to their earlier scale; labels across the change are void',
    'split-applied': 'The listed split of %s for 1 was not in the prices; it is applied',
    'stale-price': 'The price has been stale for %s bars or more; no label or trade uses it',
  },
  low: {
    'close-not-positive': 'A close at or below zero is unusable; the row is left out',
    'dividend-not-added':
      'A listed dividend is not added, as the closes may include it already; if they do not, give adjusted closes',
    'dividends-added': 'The closes fall by the listed dividends, so these are added to returns',
    'duplicate-rows': 'More than one row for this date; the last is used',
    'impossible-price': 'An open, high or low is missing or impossible; the close stands in for it',
    'late-volume': 'Volume begins here; features that need it are empty on earlier bars',
    'no-adjusted-close': "The adjusted close is missing or not above zero; the close's own return is used",
    'no-close': 'No close; the row is left out',
    'no-trading': 'Nothing traded; no order fills on the bar',
    'no-volume': 'There is no volume, as for an index; features that need it are left out',
    'payouts-subtracted': 'The adjusted close subtracts payouts; returns come from the close and those',
    'range-widened': 'The high and low do not hold the open and close; the range is widened',
  },
};
export type FindingCode = { [Level in Severity]: keyof (typeof MESSAGES)[Level] }[Severity];

/** Each of these is told once for all its bars, however far apart. */
const TOLD_ONCE: readonly FindingCode[] = ['dividend-not-added', 'dividends-added', 'no-trading', 'payouts-subtracted'];
/** Other faults of one kind that lie closer together than this are told as one episode. */
const MAX_EPISODE_GAP = 92 * DAY;

interface Episode {
  readonly code: FindingCode;
  readonly detail: string;
  readonly first: number;
  last: number;
  count: number;
}

/** What cleaning noticed about one symbol, gathered into episodes. */
export class Findings {
  readonly #episodes: Episode[] = [];
  readonly #latest = new Map<string, Episode>();

  /** Each fault must be noted in order of time. */
  note(time: number, code: FindingCode, detail = ''): void {
    const open = this.#latest.get(code + detail);
    if (open && (time - open.last <= MAX_EPISODE_GAP || TOLD_ONCE.includes(code))) {
      open.last = time;
      open.count++;
      return;
    }
    const episode = { code, detail, first: time, last: time, count: 1 };
    this.#latest.set(code + detail, episode);
    this.#episodes.push(episode);
  }

  warnings(symbol: string): DataWarning[] {
    return this.#episodes
      .toSorted((a, b) => a.first - b.first)
      .map(({ code, detail, first, last, count }) => {
        const severity = (['high', 'medium'] as const).find((level) => code in MESSAGES[level]) ?? 'low';
        const message = (MESSAGES[severity] as Record<string, string>)[code].replace('%s', () => detail);
        const extent = count === 1 ? '' : ` (${count} bars, the last on ${formatTime(last)})`;
        return dataWarning(code, severity, message + extent, symbol, first);
      });
  }
}

/** Where each step of cleaning records what it decides about a stock's bars. */
export interface Marks {
  readonly tradable: Uint8Array;
  readonly suspect: Uint8Array;
  readonly lacksOpen: Uint8Array;
  readonly findings: Findings;
}

/** Keeps a bar out of trades, and out of every label that starts on it, ends on it or spans it. */
export function setAside({ tradable, suspect }: Marks, bar: number): void {
  tradable[bar] = 0;
  suspect.fill(1, bar, bar + 2);
}
