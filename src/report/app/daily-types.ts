// What the web app and its server say to each other about daily use.

import type { SignalName } from '../../forecast/signals.ts';
import type { DailySignals } from '../../live/daily-view.ts';
import type { Tracking } from '../../live/track-record.ts';
import type { JobStatus, Upload } from '../api-types.ts';
import type { Account } from './account.ts';

export interface NewerFile extends Upload {
  /** The last bar of each stock that it is the latest file for. */
  readonly stocks: readonly { readonly symbol: string; readonly last: string }[];
}

/** All that a refresh depends on, besides the run and the time. */
export interface DailySettings {
  readonly account: Account;
  /** Oldest first. */
  readonly newerFiles: readonly NewerFile[];
  readonly refit: boolean;
  readonly force: boolean;
}

/** What became of the price files that were dropped. */
export interface AddedFiles {
  readonly newerFiles: readonly NewerFile[];
  readonly refusals: readonly string[];
  readonly remarks: readonly string[];
}

export interface SignalsOfBar {
  readonly asOf: string;
  readonly signals: readonly { readonly symbol: string; readonly signal: SignalName }[];
}

export interface LastRefresh {
  readonly refreshedAt: number;
  /** When the next bar closes. */
  readonly expiresAt: number;
  readonly settings: DailySettings;
  readonly daily: DailySignals;
  /** Why an account got no orders. */
  readonly ordersRefusal?: string;
  /** The last signals that were shown for an earlier bar. */
  readonly before?: SignalsOfBar;
}

export type RefreshKind = 'signals' | 'track';

export interface RefreshJob extends JobStatus {
  readonly kind: RefreshKind;
}

export interface DailyState {
  readonly settings: DailySettings;
  /** The latest since the server started. */
  readonly job?: RefreshJob;
  readonly refresh?: LastRefresh;
  readonly isExpired: boolean;
  readonly tracking?: Tracking;
}

export interface LiveUse {
  /** If so, a refresh needs newer prices for every stock. */
  readonly arePricesOutside: boolean;
  readonly hasFiles: boolean;
  /** Why the app cannot refresh the run at all. */
  readonly obstacle?: string;
  readonly canRefit: boolean;
  readonly symbols: readonly string[];
  /** `signals` and `track`, for a terminal. */
  readonly commands: readonly string[];
}
