import { notice, type Severity } from '../../core/notice.ts';
import { DAY, formatTime } from '../../core/time.ts';
import type { DataWarning } from '../market.ts';

/** Faults of one kind that lie closer together than this are told as one episode. */
const MAX_EPISODE_GAP = 92 * DAY;

interface Episode {
  readonly code: string;
  readonly severity: Severity;
  readonly message: string;
  readonly first: number;
  last: number;
  count: number;
}

/** What cleaning noticed about one symbol, gathered into episodes. */
export class Findings {
  readonly #episodes: Episode[] = [];
  readonly #latest = new Map<string, Episode>();

  /** Each message must be noted in order of time. An infinite `gap` tells all of its bars at once. */
  note(time: number, code: string, severity: Severity, message: string, gap = MAX_EPISODE_GAP): void {
    const open = this.#latest.get(message);
    if (open && time - open.last <= gap) {
      open.last = time;
      open.count++;
      return;
    }
    const episode = { code, severity, message, first: time, last: time, count: 1 };
    this.#latest.set(message, episode);
    this.#episodes.push(episode);
  }

  warnings(symbol: string): DataWarning[] {
    return this.#episodes
      .toSorted((a, b) => a.first - b.first)
      .map(({ code, severity, message, first, last, count }) => {
        const extent = count === 1 ? '' : ` (${count} bars, the last on ${formatTime(last)})`;
        return notice(code, severity, message + extent, { symbol, date: formatTime(first) });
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
