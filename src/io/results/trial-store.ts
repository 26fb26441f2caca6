import { createHash } from 'node:crypto';
import { readdir, readFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { decode, encode } from '../../core/codec.ts';
import type { Trial, TrialLog } from '../../search/trial-log.ts';
import { portablePath, saveFile } from '../files.ts';

const TRIAL_FORMAT = { name: 'trial', version: 1 };
const SWEEP_FORMAT = { name: 'sweep trials', version: 1 };
const SWEEPS_FOLDER = 'sweeps';
const STORE_FOLDER = '.treecast-trials';
const KEY_LENGTH = 24;
/** KEY-STAGE or, where a user's own code took part, KEY-STAGE-OUTPUT. */
const TRIAL_FILE = /^[0-9a-f]{24}(-[0-9a-f]{8}){1,2}$/;
const PART_LENGTH = 8;

/** Keys are sorted, so that the order in which options were written does not matter. Functions count by their source. */
function canonical(_key: string, value: unknown): unknown {
  if (typeof value === 'function') return String(value);
  if (value === null || typeof value !== 'object' || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}

const list = (folder: string) => readdir(folder).catch((): string[] => []);

/** A file that is missing or damaged is work still to do. */
const readStored = <Stored>(format: typeof TRIAL_FORMAT, path: string) =>
  readFile(path)
    .then((bytes) => decode(format, bytes, path) as Stored)
    .catch(() => undefined);

const hashOf = (value: unknown, length: number) =>
  createHash('sha256').update(JSON.stringify(value, canonical)).digest('hex').slice(0, length);

const hashOfReturns = ({ returns }: Trial) => createHash('sha256').update(returns).digest('hex').slice(0, PART_LENGTH);

/** For each key among one edition's files, the most different outputs that any one stage of it gave. */
function outputsByKey(names: readonly string[]): Map<string, number> {
  const [byStage, byKey] = [new Map<string, number>(), new Map<string, number>()];
  for (const name of new Set(names.filter((name) => TRIAL_FILE.test(name)))) {
    const [key, stage, output] = name.split('-');
    const outputs = (byStage.get(key + stage) ?? 0) + (output ? 1 : 0);
    byStage.set(key + stage, outputs);
    byKey.set(key, Math.max(outputs, byKey.get(key) ?? 1));
  }
  return byKey;
}

/**
 * Every trial on one set of prices in a workspace. Each is a file, named by what was tried and written whole or not at
 * all. So there is no index to hold in memory, to lock or to repair, and doing a trial twice leaves one file.
 */
export class TrialStore {
  readonly folder: string;
  /** Why trials could not be written, if any could not. */
  saveError?: Error;
  /** Their files' names. They still count while this process lasts. */
  readonly #unsaved = new Set<string>();
  /** The keys of the sweeps of this process, whether or not they were written. */
  readonly #swept = new Set<string>();
  /** Holds an empty file for each set of prices with the same origin, named as its folder is. */
  readonly #editions: string;
  #isListed = false;

  /** `origin` is what stays the same as the prices grow. Trials on earlier editions count, but are never reused. */
  constructor(workspace: string, pricesHash: string, origin: unknown = pricesHash) {
    this.folder = join(workspace, STORE_FOLDER, pricesHash.slice(0, KEY_LENGTH));
    this.#editions = join(workspace, STORE_FOLDER, `editions-${hashOf(origin, KEY_LENGTH)}`);
  }

  /**
   * A log whose candidates are distinct from those of any other `setting`. Results are reused only for the same
   * `inputs`, such as the version that worked them out, but a change in those makes no new trial. A change in
   * `userValues`, which stands for what the user's own features gave, does.
   */
  log(setting: unknown, inputs: unknown = null, userValues?: string): TrialLog {
    const [settingHash, inputsHash] = [setting, inputs].map((part) => hashOf(part, KEY_LENGTH));
    return {
      remember: async (candidate, stage, work, runsUserCode = false) => {
        const key = await this.#keyOf([settingHash, candidate]);
        const pathOf = (output?: string) =>
          join(
            this.folder,
            key.slice(0, 2),
            [key, hashOf([inputsHash, stage], PART_LENGTH), output ?? []].flat().join('-'),
          );
        await this.#listEdition();
        const known = pathOf(userValues && hashOf(userValues, PART_LENGTH));
        const stored = runsUserCode ? undefined : (await readStored<{ trial: Trial }>(TRIAL_FORMAT, known))?.trial;
        if (stored) return stored as Awaited<ReturnType<typeof work>>;
        const trial = await work();
        const path = runsUserCode ? pathOf(hashOfReturns(trial)) : known;
        await saveFile(path, encode(TRIAL_FORMAT, { candidate, stage, trial })).catch((error) => {
          this.saveError ??= error;
          this.#unsaved.add(basename(path));
        });
        return trial;
      },
    };
  }

  /**
   * Counts these candidates as `log(setting)` would. They are too many and too quick to be worth a file each, so one
   * file lists their keys.
   */
  async addSweep(setting: unknown, candidates: readonly object[]): Promise<void> {
    const settingHash = hashOf(setting, KEY_LENGTH);
    const keys: string[] = [];
    for (const candidate of candidates) keys.push(await this.#keyOf([settingHash, candidate]));
    for (const key of keys.sort()) this.#swept.add(key);
    await this.#listEdition();
    const path = join(this.folder, SWEEPS_FOLDER, hashOf(keys, KEY_LENGTH));
    await saveFile(path, encode(SWEEP_FORMAT, { keys })).catch((error) => {
      this.saveError ??= error;
    });
  }

  /** How many distinct trials there have been, on any edition of the prices. */
  async count(): Promise<number> {
    const folders = await this.#folders();
    const unsaved = [...this.#unsaved];
    const shards = [...(await Promise.all(folders.map(list))).flat(), ...unsaved.map((name) => name.slice(0, 2))];
    const swept = await this.#sweptKeys(folders);
    let count = swept.size;
    for (const shard of new Set(shards)) {
      const [own, ...earlier] = await Promise.all(folders.map((folder) => list(join(folder, shard))));
      const most = outputsByKey([...own, ...unsaved.filter((name) => name.startsWith(shard))]);
      // Other prices give other outputs, so editions do not add up.
      for (const [key, outputs] of earlier.flatMap((names) => [...outputsByKey(names)]))
        most.set(key, Math.max(outputs, most.get(key) ?? 0));
      for (const [key, outputs] of most) count += outputs - Number(swept.has(key));
    }
    return count;
  }

  async #sweptKeys(folders: readonly string[]): Promise<Set<string>> {
    const swept = new Set(this.#swept);
    for (const folder of folders.map((edition) => join(edition, SWEEPS_FOLDER))) {
      for (const path of (await list(folder)).map((name) => join(folder, name))) {
        const sweep = await readStored<{ keys: string[] }>(SWEEP_FORMAT, path);
        for (const key of sweep?.keys ?? []) swept.add(key);
      }
    }
    return swept;
  }

  /** Of each edition of the prices, this one first. */
  async #folders(): Promise<string[]> {
    const others = (await list(this.#editions)).map((name) => join(dirname(this.folder), name));
    return [...new Set([this.folder, ...others])];
  }

  /** Paths count from the store, so that a project can move. A trial that the first release stored keeps its key. */
  async #keyOf(identity: unknown): Promise<string> {
    const portable = JSON.parse(JSON.stringify(identity, canonical), (_, value) =>
      typeof value === 'string' ? portablePath(value, dirname(this.folder)) : value,
    );
    const [key, absoluteKey] = [portable, identity].map((one) => hashOf(one, KEY_LENGTH));
    if (key === absoluteKey) return key;
    const shards = await Promise.all((await this.#folders()).map((one) => list(join(one, absoluteKey.slice(0, 2)))));
    return shards.flat().some((name) => name.startsWith(absoluteKey)) ? absoluteKey : key;
  }

  async #listEdition(): Promise<void> {
    if (this.#isListed) return;
    this.#isListed = true;
    // Where this fails, so do the trials, which say so.
    await saveFile(join(this.#editions, basename(this.folder)), '').catch(() => {});
  }
}
