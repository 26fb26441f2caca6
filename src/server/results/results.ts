import { existsSync } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { HTTPException } from 'hono/http-exception';
import { LRUCache } from 'lru-cache';
import { InputError } from '../../core/input-error.ts';
import { readConfig } from '../../io/config-file.ts';
import { jsonOrNothing, readText } from '../../io/files.ts';
import { loadData } from '../../io/models/data-file.ts';
import { settleFolder } from '../../io/output-folder.ts';
import { CHARTS_FILE, CHARTS_FORMAT, type RunCharts } from '../../io/reports/report-files.ts';
import { type ResultRecord, readResultRecord } from '../../io/results/run-folder.ts';
import type { FolderFile, HistoryEntry, OpenedRun, Options } from '../../report/api-types.ts';
import { settingsInWords } from '../../report/app/setting-words.ts';
import { DOCUMENT_FORMAT, type DocumentRecord } from '../../report/document.ts';
import { isIdea, stocksInWords } from '../../report/run-words.ts';
import { isFromFile, parseIdea } from '../../study/idea.ts';
import { parseStudy, type Study } from '../../study/schema.ts';
import { savedSettings } from '../daily/memory.ts';
import { resultPath } from '../workspace.ts';
import { ownSettings } from './own-settings.ts';

const RUN_MARK = 'result.json';
const DOCUMENT_MARK = 'document.json';

/** An LRU cache of what was read from up to `max` files. A file that has changed is read again. */
function fileCache<Value extends object>(max: number) {
  const cache = new LRUCache<string, Value>({ max });
  return async (path: string, read: () => Promise<Value>): Promise<Value> => {
    const key = `${(await stat(path)).mtimeMs} ${path}`;
    const value = cache.get(key) ?? (await read());
    cache.set(key, value);
    return value;
  };
}

const cachedCharts = fileCache<RunCharts>(2);
const cachedEntry = fileCache<HistoryEntry>(10_000);

async function readCharts(workspace: string, id: string): Promise<RunCharts> {
  const path = await resultPath(workspace, id, CHARTS_FILE);
  return cachedCharts(path, () => loadData<RunCharts>(path, CHARTS_FORMAT));
}

async function readRecord(workspace: string, id: string) {
  await resultPath(workspace, id, RUN_MARK);
  return readResultRecord(join(workspace, id));
}

async function filesOf(workspace: string, id: string): Promise<FolderFile[]> {
  const entries = await readdir(await resultPath(workspace, id), { withFileTypes: true });
  const names = entries.filter((entry) => entry.isFile() && !entry.name.startsWith('.')).map(({ name }) => name);
  return Promise.all(names.map(async (name) => ({ name, bytes: (await stat(join(workspace, id, name))).size })));
}

/** A backtest's idea is in its title, so it is not among its settings. */
function settingsOf(record: ResultRecord, study: Study): Options {
  if (!isIdea(record)) return ownSettings(study, parseStudy);
  const { rule, exit, signals, weights, ...settings } = ownSettings(study, parseIdea);
  return settings;
}

/** As it was tested, where the record says so. */
async function testedStudy(workspace: string, id: string, record: ResultRecord): Promise<Study> {
  const config = record.study ?? (await readConfig(await resultPath(workspace, id, 'study.yaml')));
  return (isIdea(record) ? parseIdea : parseStudy)(config);
}

export async function viewRun(workspace: string, id: string): Promise<OpenedRun> {
  const record = await readRecord(workspace, id);
  const { detail } = await readCharts(workspace, id);
  const config = await readText(await resultPath(workspace, id, 'study.yaml'));
  const study = await testedStudy(workspace, id, record);
  return { ...detail, record, config, study, settings: settingsOf(record, study), files: await filesOf(workspace, id) };
}

/** Gzipped JSON. */
export async function readStockChart(workspace: string, id: string, symbol: string): Promise<Uint8Array> {
  const stock = (await readCharts(workspace, id)).stocks.find((one) => one.symbol === symbol);
  if (stock) return stock.chart;
  throw new HTTPException(404, { message: `This run has no stock called ${symbol}.` });
}

export async function viewDocument(workspace: string, id: string): Promise<DocumentRecord & { files: FolderFile[] }> {
  const text = await readText(await resultPath(workspace, id, DOCUMENT_MARK));
  const record = jsonOrNothing<DocumentRecord | null>(text);
  if (Number(record?.format) > DOCUMENT_FORMAT)
    throw new InputError(`${id} was written by a newer treecast. Upgrade treecast to open it.`);
  if (!record?.document?.sections) throw new InputError(`${id}/${DOCUMENT_MARK} is damaged. Run its command again.`);
  return { ...record, files: await filesOf(workspace, id) };
}

async function describe(workspace: string, id: string, mark: string): Promise<HistoryEntry> {
  if (mark === RUN_MARK) {
    const record = await readRecord(workspace, id);
    const { createdAt, leaks, verdict, trials } = record;
    const stocks = stocksInWords(record.stocks);
    const [command, title] = isIdea(record) ? ['backtest', `${stocks}: ${record.idea}`] : ['run', stocks];
    const study = await testedStudy(workspace, id, record);
    const differences = settingsInWords(settingsOf(record, study));
    const canFollow = isIdea(record) ? !isFromFile(study) : record.folds.length > 0;
    return { id, command, createdAt, title, leaks: leaks.length > 0, verdict, trials, differences, canFollow };
  }
  const { command, createdAt, document } = await viewDocument(workspace, id);
  return { id, command, createdAt, title: document.title, leaks: document.leaks.length > 0 };
}

/** The file that makes a folder a result, if it is one. */
export function markOf(folder: string): string | undefined {
  settleFolder(folder);
  return [DOCUMENT_MARK, RUN_MARK].find((name) => existsSync(join(folder, name)));
}

export async function entryOf(workspace: string, id: string): Promise<HistoryEntry> {
  const folder = await resultPath(workspace, id);
  const mark = markOf(folder);
  if (!mark) throw new HTTPException(404, { message: `${id} holds no result. It may have been removed.` });
  const { name, isFollowed } = await savedSettings.read(folder);
  return { ...(await cachedEntry(join(folder, mark), () => describe(workspace, id, mark))), name, isFollowed };
}

/** Every result in the workspace, newest first. One that is damaged is listed with its problem. */
export async function listResults(workspace: string): Promise<HistoryEntry[]> {
  const entries: HistoryEntry[] = [];
  for (const folder of await readdir(workspace, { withFileTypes: true })) {
    const id = folder.name;
    if (!folder.isDirectory() || id.startsWith('.') || !markOf(join(workspace, id))) continue;
    const unreadable = { id, command: '', createdAt: '', title: id, leaks: false };
    entries.push(
      await entryOf(workspace, id).catch(async ({ message }: Error) => {
        // One whose settings are damaged too may have been followed.
        const { isFollowed } = await savedSettings.read(join(workspace, id)).catch(() => ({ isFollowed: true }));
        return { ...unreadable, isFollowed, problem: message };
      }),
    );
  }
  return entries.sort((a, b) => String(b.createdAt).localeCompare(a.createdAt));
}
