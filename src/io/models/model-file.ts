import type { Fitted } from '../../learn/definition.ts';
import { type Model, toModel } from '../../learn/learner.ts';
import { MODEL_FORMAT, plainModel } from '../../learn/stored-model.ts';
import { checkModelPath } from '../own-files.ts';
import { loadData, saveData } from './data-file.ts';

/** Writes the whole model or leaves the old file, making its folder if need be. Only a model is ever replaced. */
export async function saveModel(path: string, model: Fitted): Promise<void> {
  checkModelPath(path, 'model');
  await saveData(path, MODEL_FORMAT, plainModel(model));
}

/** The file is only data, so loading it runs no code. */
export async function loadModel(path: string): Promise<Model> {
  return toModel(await loadData<Fitted>(path, MODEL_FORMAT));
}
