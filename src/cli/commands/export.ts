import { type Command, Option } from 'commander';
import { significant, whole } from '../../core/format.ts';
import { InputError } from '../../core/input-error.ts';
import { jsonOption } from '../arguments.ts';

interface Flags {
  readonly onnx?: string;
  readonly rules?: boolean;
  readonly json?: boolean;
}

async function exportRun(folder: string, { onnx, rules, json }: Flags): Promise<void> {
  if (!onnx && !rules) throw new InputError('Say what to export: --onnx FILE, or --rules for a single tree.');
  const { exportOnnx, exportRules } = await import('../../commands/export.ts');
  const { plain, print, printJson } = await import('../output.ts');
  if (!onnx) {
    const { text, ...tree } = await exportRules(folder);
    return json ? printJson(tree) : print(plain(text));
  }
  const written = await exportOnnx(folder, onnx);
  if (json) return printJson(written);
  const { bytes, featureNames, signalThreshold, rangeWeight } = written;
  print(plain(`Wrote ${onnx} (${whole(Math.ceil(bytes / 1000))} kB).`));
  print(plain(`Its input, "features", has these ${featureNames.length} columns: ${featureNames.join(', ')}.`));
  if (rangeWeight > 0)
    print(
      "Its probabilities are the learner's alone. The run's also draw on the range, unless the study sets rangeWeight: 0.",
    );
  if (signalThreshold === null) return;
  const threshold = significant(signalThreshold);
  print(`The signal is buy where "score" is above ${threshold}, and sell where it is below -${threshold}.`);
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
