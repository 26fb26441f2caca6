import { InputError } from '../core/input-error.ts';
import type { SavedModel } from '../forecast/saved-model.ts';
import { SIGNAL_NAMES } from '../forecast/signals.ts';
import { saveFile } from '../io/files.ts';
import { checkModelPath } from '../io/own-files.ts';
import { readRunModel } from '../io/results/run-folder.ts';
import { formatRules, type Names, type Rule, treeRules } from '../learn/explain/rules.ts';
import { toOnnx } from '../learn/onnx/to-onnx.ts';

export interface OnnxExport extends Required<Names> {
  readonly file: string;
  readonly bytes: number;
  /** A `score` above this is a buy, and one below minus this a sell. Null where the run's signals come otherwise. */
  readonly signalThreshold: number | null;
  /** The part of the run's probabilities that came from its range. The file gives only the learner's. */
  readonly rangeWeight: number;
}

export interface RunRules extends Required<Names> {
  readonly rules: readonly Rule[];
  /** One rule to a line. */
  readonly text: string;
}

function namesOf({ features, forecaster: { model } }: SavedModel): Required<Names> {
  const classNames = model.classCount === 2 ? ['down', 'up'] : SIGNAL_NAMES.slice(0, model.classCount);
  return { featureNames: features, classNames };
}

async function readOneModel(runFolder: string): Promise<SavedModel> {
  const saved = await readRunModel(runFolder);
  if (!saved.forecaster.byStock) return saved;
  throw new InputError(`${runFolder} has a model for each stock. Run the study on one stock, or without perStock.`);
}

/** Writes a run's saved model, with its model of the score if it has one, as one ONNX file. */
export async function exportOnnx(runFolder: string, file: string): Promise<OnnxExport> {
  checkModelPath(file, 'onnx');
  const saved = await readOneModel(runFolder);
  const { model, scorer, rule, threshold, range } = saved.forecaster;
  const names = namesOf(saved);
  const signalThreshold = scorer && rule === 'edge' ? threshold : null;
  const metadata = { signal_threshold: signalThreshold, trained_through: saved.trainedThrough };
  const bytes = toOnnx(model, { ...names, scoreModel: scorer, metadata });
  await saveFile(file, bytes);
  return { file, bytes: bytes.length, ...names, signalThreshold, rangeWeight: range?.weight ?? 0 };
}

/** The rules of a run whose learner is a single tree. */
export async function exportRules(runFolder: string): Promise<RunRules> {
  const saved = await readOneModel(runFolder);
  const { model } = saved.forecaster;
  const names = namesOf(saved);
  return { ...names, rules: treeRules(model), text: formatRules(model, names) };
}
