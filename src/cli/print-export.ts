import { exportOnnx, exportRules } from '../commands/export.ts';
import { significant, whole } from '../core/format.ts';
import { plain, print, printJson } from './output.ts';

export async function writeOnnx(folder: string, file: string, json?: boolean): Promise<void> {
  const written = await exportOnnx(folder, file);
  if (json) return printJson(written);
  const { bytes, featureNames, signalThreshold, rangeWeight } = written;
  print(plain(`Wrote ${file} (${whole(Math.ceil(bytes / 1000))} kB).`));
  print(plain(`Its input, "features", has these ${featureNames.length} columns: ${featureNames.join(', ')}.`));
  if (rangeWeight > 0)
    print(
      "Its probabilities are the learner's alone. The run's also draw on the range, unless the study sets rangeWeight: 0.",
    );
  if (signalThreshold === null) return;
  const threshold = significant(signalThreshold);
  print(`The signal is buy where "score" is above ${threshold}, and sell where it is below -${threshold}.`);
}

export async function printRules(folder: string, json?: boolean): Promise<void> {
  const { text, ...rules } = await exportRules(folder);
  if (json) printJson(rules);
  else print(plain(text));
}
