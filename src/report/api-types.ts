// What the web app and its server say to each other.

import type { Progress } from '../core/progress.ts';
import type { Quantity } from '../core/read-number.ts';
import type { DataWarning } from '../market/market.ts';
import type { Summary } from '../study/summary.ts';
import type { RunView } from './run/run-detail.ts';

export type Options = Readonly<Record<string, unknown>>;

/** The part of JSON Schema that forms are drawn from. */
export interface JsonSchema extends Quantity {
  /** The option beside this one that can turn its unit into a multiple. */
  readonly unitSetBy?: string;
  readonly description?: string;
  readonly default?: unknown;
  readonly const?: unknown;
  readonly enum?: readonly string[];
  readonly format?: string;
  readonly items?: JsonSchema;
  readonly properties?: Readonly<Record<string, JsonSchema>>;
  readonly propertyNames?: JsonSchema;
  readonly oneOf?: readonly JsonSchema[];
  readonly anyOf?: readonly JsonSchema[];
  readonly $ref?: string;
  readonly $defs?: Readonly<Record<string, JsonSchema>>;
}

export interface RecipeChoice {
  readonly name: string;
  readonly title: string;
  readonly source: string;
  readonly needs: string;
  readonly tickers: readonly string[];
  readonly options: JsonSchema;
  readonly study: Options;
}

export interface Choices {
  readonly schema: JsonSchema;
  /** The options that a command has besides a study's. */
  readonly commands: Readonly<Partial<Record<JobCommand, JsonSchema>>>;
  readonly featureSets: readonly string[];
  readonly recipes: readonly RecipeChoice[];
}

export type JobCommand = 'run' | 'replicate' | 'backtest' | 'compare' | 'tune' | 'audit';

/** With a recipe it is a replication, which takes only the prices and `data` from the config. */
export interface StudyRequest {
  /** Default: `run`, or with a recipe `replicate`. */
  readonly command?: JobCommand;
  /** The form that sent it, for a job that fails to lead back to. */
  readonly form?: string;
  readonly config: Options;
  /** The command's own, named as its flags are. */
  readonly options?: Options;
  readonly recipe?: { readonly name: string; readonly options: Options };
}

/** How to do the same from a terminal or, if the request will not do, its problems. */
export interface CheckedRequest {
  readonly problems: readonly string[];
  readonly yaml?: string;
  readonly command?: string;
}

export interface Upload {
  readonly name: string;
  /** Within the workspace. */
  readonly path: string;
  readonly isDemo?: boolean;
}

export interface PricesRead {
  readonly symbols: readonly {
    symbol: string;
    bars: number;
    first: { date: string };
    last: { date: string; close?: number; volume?: number };
  }[];
  readonly warnings: readonly DataWarning[];
}

/** What is known of a study before it runs. It can run if nothing is refused, and there is no obstacle or problem. */
export interface Preflight extends PricesRead {
  /** The files that could not be read. All else here is about the rest. */
  readonly refused: readonly { readonly path: string; readonly message: string }[];
  /** What a formula may name besides the bars. */
  readonly columns?: readonly string[];
  /** Why the prices do not make one market. */
  readonly obstacle?: string;
  /** Why the study cannot run on them. One that is an option's fault opens with its path, as in "testFrom: ...". */
  readonly problems: readonly string[];
}

export interface JobStatus<Result = unknown> {
  readonly state: 'running' | 'done' | 'failed' | 'cancelled';
  readonly startedAt: number;
  readonly progress?: Progress;
  readonly result?: Result;
  readonly error?: string;
}

/** A command that writes a folder. */
export interface Job extends JobStatus {
  /** The name of the folder that it writes. */
  readonly id: string;
  readonly kind: 'run' | 'document';
  /** Such as "Tuning the study". */
  readonly title: string;
  readonly form?: string;
}

export interface HistoryEntry {
  readonly id: string;
  /** The one that the user gave it. */
  readonly name?: string;
  readonly isFollowed?: boolean;
  /** `run`, `backtest`, or the command that made a document. */
  readonly command: string;
  readonly createdAt: string;
  readonly title: string;
  readonly leaks: boolean;
  /** How many studies the verdict allows for. */
  readonly trials?: number;
  readonly verdict?: Partial<Summary['verdict']>;
  /** For a run or a backtest: its settings that are not the defaults, in words. */
  readonly differences?: readonly string[];
  readonly canFollow?: boolean;
  /** Why it cannot be opened. */
  readonly problem?: string;
}

export interface History {
  readonly entries: readonly HistoryEntry[];
  readonly jobs: readonly Job[];
}

export interface FolderFile {
  readonly name: string;
  readonly bytes: number;
}

export interface OpenedRun extends RunView {
  readonly study: Options;
  /** Only those that are not the defaults. */
  readonly settings: Options;
  readonly files: readonly FolderFile[];
}

/** The names of the files that removing a result deletes, and of those that it leaves as the user's. */
export interface Removal {
  readonly deleted: readonly string[];
  readonly kept: readonly string[];
}

/** A saved study, as the set-up form takes it. */
export interface StudyToEdit {
  /** For a backtest, the form that takes it. */
  readonly form?: 'rule' | 'predictions' | 'portfolio';
  readonly config: Options;
  readonly tickers: readonly string[];
  readonly files: readonly Upload[];
  /** The price files that are not in the workspace. */
  readonly missing: readonly string[];
}
