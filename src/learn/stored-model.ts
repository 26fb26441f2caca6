import { type DataFormat, decode, encode } from '../core/codec.ts';
import { InputError } from '../core/input-error.ts';
import type { ClassLabel } from '../metrics/classes.ts';
import type { Fitted } from './definition.ts';
import { ownClasses } from './labels.ts';
import { type Model, toModel } from './learner.ts';

/** Raise this version and that of a run's model, and migrate the older ones, whenever the state of any learner changes shape. */
export const MODEL_FORMAT: DataFormat = { name: 'model', version: 2 };

/** Version 2 added `classes`. A model without them is still written as version 1, which earlier releases open. */
export const formatOf = (model: Fitted): DataFormat =>
  ownClasses(model) ? MODEL_FORMAT : { ...MODEL_FORMAT, version: 1 };

/** A model without its methods. */
export function plainModel(model: Fitted): Fitted {
  if (!model?.spec) throw new InputError('This is not a fitted model. Pass the result of "await learner.fit(x, y)".');
  const { spec, classCount, columnCount, state } = model;
  const classes = ownClasses(model);
  return { spec, classCount, columnCount, state, ...(classes && { classes }) };
}

/** The bytes that `saveModel` writes. */
export function encodeModel(model: Fitted): Uint8Array {
  const plain = plainModel(model);
  return encode(formatOf(plain), plain);
}

/** A model from the bytes of its file, as a browser fetches them. `Label` is the type of its classes. */
export function decodeModel<Label extends ClassLabel | null = number>(
  bytes: Uint8Array | ArrayBuffer,
): Model<unknown, Label> {
  const view = ArrayBuffer.isView(bytes) ? bytes : new Uint8Array(bytes);
  return toModel(decode(MODEL_FORMAT, view, 'decodeModel') as Fitted);
}
