import { documentFolder, saveDocument } from '../io/reports/report-files.ts';
import { auditDocument } from '../report/audit-document.ts';
import { withWorkers } from '../runtime/threads.ts';
import { type Audit, auditStudy } from '../study/audit/audit-study.ts';
import { parseStudy, type StudyConfig } from '../study/schema.ts';
import { loadStudyPrices } from './inputs/study-config.ts';
import type { RunOptions } from './run.ts';

/** Audits a study on price files or tickers, and saves the findings as a page. */
export async function audit(config: StudyConfig, options: RunOptions = {}): Promise<Audit & { folder: string }> {
  const study = parseStudy(config);
  const folder = await documentFolder('audit', options.out);
  const { market, index } = await loadStudyPrices(study, options);
  const found = await withWorkers(options, (executor) => auditStudy(market, study, { ...options, executor, index }));
  await saveDocument(folder, 'audit', auditDocument(found), options);
  return { ...found, folder };
}
