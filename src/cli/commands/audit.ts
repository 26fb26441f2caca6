import type { Command } from 'commander';
import { withProgress } from '../progress.ts';
import { addStudyOptions, type StudyFlags, studyFromFlags } from '../study-options.ts';

async function auditAction(prices: string[], flags: StudyFlags): Promise<void> {
  const { config, options } = await studyFromFlags(prices, flags);
  const { audit } = await import('../../commands/audit.ts');
  const { auditDocument } = await import('../../report/audit-document.ts');
  const { printDocument } = await import('../print-blocks.ts');
  const { printJson } = await import('../output.ts');
  const found = await withProgress((progress) => audit(config, { ...options, ...progress }));
  if (flags.json) printJson(found);
  else printDocument(auditDocument(found), found.folder);
  if (!found.passed) process.exitCode = 1;
}

export function addAuditCommands(program: Command): void {
  addStudyOptions(
    program.command('audit').description('look for leaks in a study; exits with 1 if it finds one'),
  ).action(auditAction);
}
