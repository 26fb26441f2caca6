import { DOCUMENT_FORMAT, type Document, type DocumentRecord } from '../../report/document.ts';
import type { FileContent } from '../files.ts';
import { checkOutputFolder, DEFAULT_WORKSPACE, datedFolder, writeFolder } from '../output-folder.ts';
import { documentHtml } from './report-files.ts';

const DOCUMENT_FILES = ['document.json', 'report.html'];

/** Where a command will write: `out`, or a new folder under runs/. Call it before the work, so that a bad one fails early. */
export async function documentFolder(command: string, out?: string, otherFiles: readonly string[] = []) {
  const folder = out ?? datedFolder(DEFAULT_WORKSPACE, `${command}-`);
  await checkOutputFolder({ folder, kind: 'document' }, [...DOCUMENT_FILES, ...otherFiles]);
  return folder;
}

/** Writes document.json, report.html and any other `files`: all of them or none. */
export async function saveDocument(
  folder: string,
  command: string,
  document: Document,
  { files, signal }: { files?: Readonly<Record<string, FileContent>>; signal?: AbortSignal } = {},
): Promise<void> {
  const record: DocumentRecord = { format: DOCUMENT_FORMAT, command, createdAt: new Date().toISOString(), document };
  const pages = { 'document.json': `${JSON.stringify(record)}\n`, 'report.html': await documentHtml(document) };
  await writeFolder({ folder, kind: 'document' }, { ...pages, ...files }, signal);
}
