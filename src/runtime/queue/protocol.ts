import type { TypedArray } from '../../core/codec-text.ts';
import { version } from '../../core/version.ts';

export const KEY_PREFIX = 'treecast';

/** Each version has a queue of its own, so a worker never takes a job that it might compute differently. */
export const QUEUE_NAME = `jobs-${version}`;

/** A client listens here for as long as it lives, which is also how workers know that it does. */
export const channelOf = (client: string) => `${KEY_PREFIX}:replies:${client}`;

/** Where a piece of plain data lies in a client's store. */
export interface Parcel {
  readonly name: string;
  readonly size: number;
}

/** All that BullMQ carries. */
export interface JobData {
  readonly client: string;
  /** Holds a `PackedRequest`. */
  readonly request: Parcel;
}

/** A `TaskRequest` as `SplitData`, with each large array in a parcel of its own that is named by its hash. */
export interface PackedRequest {
  readonly text: string;
  readonly arrays: readonly (TypedArray | Parcel)[];
}

/** Published when a job ends. `reply` holds a `TaskReply`. */
export type JobOutcome = { readonly job: string } & ({ readonly reply: Parcel } | { readonly failure: string });
