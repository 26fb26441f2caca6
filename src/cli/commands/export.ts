import { type Command, Option } from 'commander';
import { InputError } from '../../core/input-error.ts';
import { jsonOption } from '../arguments.ts';

interface Flags {
  readonly onnx?: string;
  readonly rules?: boolean;
  readonly json?: boolean;
}

async function exportRun(folder: string, { onnx, rules, json }: Flags): Promise<void> {
  if (!onnx && !rules) throw new InputError('Say what to export: --onnx FILE, or --rules for a single tree.');
  const { writeOnnx, printRules } = await import('../print-export.ts');
  await (onnx ? writeOnnx(folder, onnx, json) : printRules(folder, json));
}

export function addExportCommands(program: Command): void {
  program
    .command('export')
    .description("save a run's model for other runtimes, or print its tree as rules")
    .argument('<run>', 'the folder of a run')
    .option('--onnx <file>', 'write the model as ONNX')
    .addOption(new Option('--rules', 'print the rules of a decision-tree, id3 or c45 model').conflicts('onnx'))
    .addOption(jsonOption())
    .action(exportRun);
}
