import { audit } from '../commands/audit.ts';
import type { RunOptions } from '../commands/run.ts';
import { auditDocument } from '../report/audit-document.ts';
import type { StudyConfig } from '../study/schema.ts';
import { printJson } from './output.ts';
import { printDocument } from './print-document.ts';
import { withProgress } from './progress.ts';

export async function printAudit(config: StudyConfig, options: RunOptions, json?: boolean): Promise<void> {
  const found = await withProgress((progress) => audit(config, { ...options, ...progress }));
  if (json) printJson(found);
  else printDocument(auditDocument(found), found.folder);
  if (!found.passed) process.exitCode = 1;
}
