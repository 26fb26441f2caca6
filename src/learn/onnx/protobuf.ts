// ONNX's protocol buffer messages, as plain objects keyed by field number.

import type { PbfWriter } from 'pbf';
import type { Graph } from './graph.ts';

// The numbers that onnx.proto gives the fields we write, by message.
const MODEL = { irVersion: 1, producerName: 2, graph: 7, opsetImport: 8, metadataProps: 14 };
const OPSET = { domain: 1, version: 2 };
const ENTRY = { key: 1, value: 2 };
const GRAPH = { node: 1, name: 2, initializer: 5, input: 11, output: 12 };
const NODE = { input: 1, output: 2, opType: 4, attribute: 5, domain: 7 };
const ATTRIBUTE = { name: 1, int: 3, floats: 7, ints: 8, strings: 9, type: 20 };
const TENSOR = { dims: 1, dataType: 2, name: 8, rawData: 9 };
const VALUE_INFO = { name: 1, type: 2 };
const TYPE = { tensorType: 1 };
const TENSOR_TYPE = { elemType: 1, shape: 2 };
const SHAPE = { dim: 1 };
const DIMENSION = { value: 1, param: 2 };

/** The values of an attribute's `type`. */
const ATTRIBUTE_TYPE = { int: 2, floats: 6, ints: 7, strings: 8 };

const IR_VERSION = 8;
export const ML_DOMAIN = 'ai.onnx.ml';
/** Old enough for every maintained runtime. Version 5 of the ML domain drops TreeEnsembleRegressor. */
const OPSETS = { '': 17, [ML_DOMAIN]: 3 };

/** A list that hands over its items one by one, so that a forest's millions of nodes are never held twice. */
export type List<Item> = (emit: (item: Item) => void) => void;

export type Attribute = number | { ints: List<number> } | { floats: List<number> } | { strings: List<string> };

/** An array is a repeated field, and a function writes its field itself. */
export type Message = { readonly [field: number]: Value | Value[] };
type Value = number | string | Uint8Array | Message | ((pbf: PbfWriter, field: number) => void);

export function writeMessage(message: Message, pbf: PbfWriter): void {
  for (const field of Object.keys(message).map(Number)) {
    for (const value of [message[field]].flat()) {
      if (typeof value === 'number') pbf.writeVarintField(field, value);
      else if (typeof value === 'string') pbf.writeStringField(field, value);
      else if (typeof value === 'function') value(pbf, field);
      else if (value instanceof Uint8Array) pbf.writeBytesField(field, value);
      else pbf.writeMessage(field, writeMessage, value);
    }
  }
}

/** A packed list of numbers is framed as a nested message is: its length, then its items. */
function packed(list: List<number>, method: 'writeFloat' | 'writeVarint'): Value {
  return (pbf, field) => pbf.writeMessage(field, () => list((item) => pbf[method](item)), undefined);
}

function attributeProto([name, value]: [string, Attribute]): Message {
  const typed = (type: keyof typeof ATTRIBUTE_TYPE, content: Value) => ({
    [ATTRIBUTE.name]: name,
    [ATTRIBUTE[type]]: content,
    [ATTRIBUTE.type]: ATTRIBUTE_TYPE[type],
  });
  if (typeof value === 'number') return typed('int', value);
  if ('floats' in value) return typed('floats', packed(value.floats, 'writeFloat'));
  if ('ints' in value) return typed('ints', packed(value.ints, 'writeVarint'));
  return typed('strings', (pbf, field) => value.strings((item) => pbf.writeStringField(field, item)));
}

export const nodeProto = (type: string, inputs: string[], output: string, attributes = {}, domain = ''): Message => ({
  [NODE.input]: inputs,
  [NODE.output]: output,
  [NODE.opType]: type,
  [NODE.attribute]: Object.entries<Attribute>(attributes).map(attributeProto),
  [NODE.domain]: domain,
});

export const tensorProto = (name: string, type: number, shape: number[], { buffer }: ArrayBufferView): Message => ({
  [TENSOR.dims]: shape,
  [TENSOR.dataType]: type,
  [TENSOR.name]: name,
  [TENSOR.rawData]: new Uint8Array(buffer),
});

/** An input or output: any number of rows, each a single value or `width` of them. */
export function valueInfoProto(name: string, type: number, width?: number): Message {
  const dimensions = [{ [DIMENSION.param]: 'rows' }, ...(width ? [{ [DIMENSION.value]: width }] : [])];
  const tensorType = { [TENSOR_TYPE.elemType]: type, [TENSOR_TYPE.shape]: { [SHAPE.dim]: dimensions } };
  return { [VALUE_INFO.name]: name, [VALUE_INFO.type]: { [TYPE.tensorType]: tensorType } };
}

/** Each value of `metadata` is stored as JSON. */
export const modelProto = (graph: Graph, input: Message, metadata: object): Message => ({
  [MODEL.irVersion]: IR_VERSION,
  [MODEL.producerName]: 'treecast',
  [MODEL.graph]: {
    [GRAPH.node]: graph.nodes,
    [GRAPH.name]: 'treecast',
    [GRAPH.initializer]: graph.constants,
    [GRAPH.input]: input,
    [GRAPH.output]: graph.outputs,
  },
  [MODEL.opsetImport]: Object.entries(OPSETS).map(([name, at]) => ({ [OPSET.domain]: name, [OPSET.version]: at })),
  [MODEL.metadataProps]: Object.entries(metadata)
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => ({ [ENTRY.key]: key, [ENTRY.value]: JSON.stringify(value) })),
});
