// What the app remembers. A result's is in a hidden folder inside its own, so it moves and goes with the result.

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import pLimit from 'p-limit';
import * as z from 'zod';
import { InputError } from '../../core/input-error.ts';
import { jsonOrNothing, readText, saveFile } from '../../io/files.ts';
import type { Tracking } from '../../live/track-record.ts';
import { NO_ACCOUNT } from '../../report/app/account.ts';
import type { LastRefresh } from '../../report/app/daily-types.ts';

export const MEMORY_FOLDER = '.treecast-app';
const MEMORY_FORMAT = 1;
const MAX_NAME_LETTERS = 100;

const upload = z.object({ name: z.string(), path: z.string().min(1) });
const holding = z.object({ symbol: z.string(), shares: z.string(), price: z.string(), date: z.string() });
const account = z.object({
  cash: z.string(),
  rows: z.array(holding).readonly(),
  file: upload.extend({ cash: z.number().optional() }).optional(),
});
const stocks = z.array(z.object({ symbol: z.string(), last: z.string() })).readonly();

/** So that two changes at once both count. */
const inTurn = pLimit(1);

/** One JSON file of fields that are all optional. It is replaced atomically. */
class Memory<Content extends object> {
  readonly #name: string;
  readonly schema: z.ZodType<Content>;
  readonly #isDisposable: boolean;

  /** What `isDisposable` can be made again, so damage to it is passed over. */
  constructor(name: string, schema: z.ZodType<Content>, { isDisposable = false } = {}) {
    this.#name = name;
    this.schema = schema;
    this.#isDisposable = isDisposable;
  }

  pathIn(folder: string): string {
    return join(folder, MEMORY_FOLDER, this.#name);
  }

  async read(folder: string): Promise<Partial<Content>> {
    const path = this.pathIn(folder);
    if (!existsSync(path)) return {};
    const { format, ...fields } = jsonOrNothing<{ format?: number } | null>(await readText(path)) ?? {};
    if (Number(format) > MEMORY_FORMAT)
      throw new InputError(`${path} was written by a newer treecast. Upgrade treecast to open it.`);
    const content = format === MEMORY_FORMAT ? this.schema.safeParse(fields).data : undefined;
    if (content || this.#isDisposable) return content ?? {};
    throw new InputError(`${path} is damaged. Restore it, or delete it and enter its name and account again.`);
  }

  change(folder: string, changesTo: (content: Partial<Content>) => Partial<Content>): Promise<void> {
    return inTurn(async () => {
      if (!existsSync(folder)) throw new InputError('This result has been removed.');
      const content = await this.read(folder);
      const changed = { format: MEMORY_FORMAT, ...content, ...changesTo(content) };
      await saveFile(this.pathIn(folder), `${JSON.stringify(changed)}\n`);
    });
  }
}

/** What the user has set for a result. */
export const savedSettings = new Memory(
  'settings.json',
  z
    .strictObject({
      name: z.string().trim().max(MAX_NAME_LETTERS, `a name can have ${MAX_NAME_LETTERS} letters. Shorten it.`),
      isFollowed: z.boolean(),
      account,
      newerFiles: z.array(upload.extend({ stocks })).readonly(),
      refit: z.boolean(),
      force: z.boolean(),
    })
    .partial(),
);

export async function readDailySettings(folder: string) {
  const { account = NO_ACCOUNT, newerFiles = [], refit = true, force = false } = await savedSettings.read(folder);
  return { account, newerFiles, refit, force };
}

const having = <Value extends object>(field: keyof Value) =>
  z.custom<Value>((value) => field in Object(value)).optional();

/** A run's latest answers. `run` tells which run and study they are of. */
export const savedAnswers = new Memory(
  'answers.json',
  z.object({ run: z.string(), refresh: having<LastRefresh>('daily'), tracking: having<Tracking>('live') }),
  { isDisposable: true },
);

/** The account of "My risk", which belongs to the workspace. */
export const savedRisk = new Memory(
  'risk.json',
  z
    .strictObject({
      account,
      prices: z.object({
        tickers: z.array(z.string()),
        files: z.array(upload),
        data: z.record(z.string(), z.unknown()),
      }),
    })
    .partial(),
);
