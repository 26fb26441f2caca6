import { type FileHandle, open } from 'node:fs/promises';
import { type DataFormat, decodeChunks, encodeChunks } from '../../core/codec.ts';
import type { Fitted } from '../../learn/definition.ts';
import { type Model, toModel } from '../../learn/learner.ts';
import { formatOf, MODEL_FORMAT, plainModel } from '../../learn/stored-model.ts';
import type { ClassLabel } from '../../metrics/classes.ts';
import { explainFileError, saveFile } from '../files.ts';
import { checkModelPath } from '../own-files.ts';

/** As `saveFile`, for plain data, which is streamed from its arrays and never copied. */
export function saveData(path: string, format: DataFormat, data: unknown): Promise<void> {
  return saveFile(path, encodeChunks(format, data));
}

async function readData(file: FileHandle, path: string, format: DataFormat): Promise<unknown> {
  const decoder = decodeChunks(format, (await file.stat()).size, path);
  for (;;) {
    const { done, value } = decoder.next();
    if (done) return value;
    await file.read(value, 0, value.length);
  }
}

/** Refuses, by name, a file that is truncated, corrupt, of another format or of a newer version. */
export async function loadData<Data>(path: string, format: DataFormat): Promise<Data> {
  const file = await open(path).catch(explainFileError(path));
  return readData(file, path, format)
    .catch(explainFileError(path))
    .finally(() => file.close()) as Promise<Data>;
}

/**
 * Writes the whole model or leaves the old file, making its folder if need be. Only a model is ever replaced.
 *
 * @example
 * const model = await decisionTree().fit([[1], [2], [8], [9]], ['low', 'low', 'high', 'high']);
 * await saveModel('tree.treecast', model);
 */
export async function saveModel(path: string, model: Fitted): Promise<void> {
  checkModelPath(path, 'model');
  const plain = plainModel(model);
  await saveData(path, formatOf(plain), plain);
}

/**
 * The file is only data, so loading it runs no code. `Label` is the type of its classes.
 *
 * @example
 * await saveModel('tree.treecast', await decisionTree().fit([[1], [9]], [0, 1]));
 * const model = await loadModel('tree.treecast');
 * console.log(await model.predict([[7]]));
 */
export async function loadModel<Label extends ClassLabel | null = number>(
  path: string,
): Promise<Model<unknown, Label>> {
  return toModel(await loadData<Fitted>(path, MODEL_FORMAT));
}
