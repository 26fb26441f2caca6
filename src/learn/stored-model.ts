import { type DataFormat, decode, encode } from '../core/codec.ts';
import { InputError } from '../core/input-error.ts';
import type { Fitted } from './definition.ts';
import { type Model, toModel } from './learner.ts';

/** Raise the version, and migrate the older ones, whenever the state of any learner changes shape. */
export const MODEL_FORMAT: DataFormat = { name: 'model', version: 1 };

/** A model without its methods. */
export function plainModel(model: Fitted): Fitted {
  if (!model?.spec) throw new InputError('This is not a fitted model. Pass the result of "await learner.fit(x, y)".');
  const { spec, classCount, columnCount, state } = model;
  return { spec, classCount, columnCount, state };
}

/** The bytes that `saveModel` writes. */
export function encodeModel(model: Fitted): Uint8Array {
  return encode(MODEL_FORMAT, plainModel(model));
}

/** A model from the bytes of its file, as a browser fetches them. */
export function decodeModel(bytes: Uint8Array | ArrayBuffer): Model {
  const view = ArrayBuffer.isView(bytes) ? bytes : new Uint8Array(bytes);
  return toModel(decode(MODEL_FORMAT, view, 'decodeModel') as Fitted);
}
