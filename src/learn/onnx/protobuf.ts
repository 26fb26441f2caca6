import { PbfWriter } from 'pbf';
import { ML_DOMAIN } from './graph.ts';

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
/** Old enough for every maintained runtime. Version 5 of the ML domain drops TreeEnsembleRegressor. */
const OPSETS = { '': 17, [ML_DOMAIN]: 3 };

/** A list that hands over its items one by one, so that a forest's millions of nodes are never held twice. */
export type List<Item> = (emit: (item: Item) => void) => void;

export type Attribute = number | { ints: List<number> } | { floats: List<number> } | { strings: List<string> };

export interface Operation {
  readonly type: string;
  readonly domain: string;
  readonly inputs: readonly string[];
  readonly output: string;
  readonly attributes: Readonly<Record<string, Attribute>>;
}

export interface Constant {
  readonly name: string;
  readonly type: number;
  readonly shape: readonly number[];
  readonly values: ArrayBufferView;
}

/** An input or output: any number of rows, each a single value or `width` of them. */
export interface Port {
  readonly name: string;
  readonly type: number;
  readonly width?: number;
}

interface OnnxModel {
  readonly input: Port;
  readonly outputs: readonly Port[];
  readonly operations: readonly Operation[];
  readonly constants: readonly Constant[];
  /** Each value is stored as JSON. */
  readonly metadata: Readonly<Record<string, unknown>>;
}

const nest = (pbf: PbfWriter, field: number, write: () => void) => pbf.writeMessage(field, write, undefined);

function writeAttribute([name, value]: [string, Attribute], pbf: PbfWriter): void {
  const writeType = (type: number) => pbf.writeVarintField(ATTRIBUTE.type, type);
  pbf.writeStringField(ATTRIBUTE.name, name);
  // A packed list of numbers is framed as a nested message is: its length, then its items.
  if (typeof value === 'number') {
    pbf.writeVarintField(ATTRIBUTE.int, value);
    writeType(ATTRIBUTE_TYPE.int);
  } else if ('floats' in value) {
    nest(pbf, ATTRIBUTE.floats, () => value.floats((item) => pbf.writeFloat(item)));
    writeType(ATTRIBUTE_TYPE.floats);
  } else if ('ints' in value) {
    nest(pbf, ATTRIBUTE.ints, () => value.ints((item) => pbf.writeVarint(item)));
    writeType(ATTRIBUTE_TYPE.ints);
  } else {
    value.strings((item) => pbf.writeStringField(ATTRIBUTE.strings, item));
    writeType(ATTRIBUTE_TYPE.strings);
  }
}

function writeOperation({ type, domain, inputs, output, attributes }: Operation, pbf: PbfWriter): void {
  for (const input of inputs) pbf.writeStringField(NODE.input, input);
  pbf.writeStringField(NODE.output, output);
  pbf.writeStringField(NODE.opType, type);
  for (const attribute of Object.entries(attributes)) pbf.writeMessage(NODE.attribute, writeAttribute, attribute);
  pbf.writeStringField(NODE.domain, domain);
}

function writeConstant({ name, type, shape, values }: Constant, pbf: PbfWriter): void {
  for (const size of shape) pbf.writeVarintField(TENSOR.dims, size);
  pbf.writeVarintField(TENSOR.dataType, type);
  pbf.writeStringField(TENSOR.name, name);
  pbf.writeBytesField(TENSOR.rawData, new Uint8Array(values.buffer, values.byteOffset, values.byteLength));
}

function writeTensorType({ type, width }: Port, pbf: PbfWriter): void {
  pbf.writeVarintField(TENSOR_TYPE.elemType, type);
  nest(pbf, TENSOR_TYPE.shape, () => {
    nest(pbf, SHAPE.dim, () => pbf.writeStringField(DIMENSION.param, 'rows'));
    if (width !== undefined) nest(pbf, SHAPE.dim, () => pbf.writeVarintField(DIMENSION.value, width));
  });
}

function writePort(port: Port, pbf: PbfWriter): void {
  pbf.writeStringField(VALUE_INFO.name, port.name);
  nest(pbf, VALUE_INFO.type, () => pbf.writeMessage(TYPE.tensorType, writeTensorType, port));
}

function writeGraph({ input, outputs, operations, constants }: OnnxModel, pbf: PbfWriter): void {
  for (const operation of operations) pbf.writeMessage(GRAPH.node, writeOperation, operation);
  pbf.writeStringField(GRAPH.name, 'treecast');
  for (const constant of constants) pbf.writeMessage(GRAPH.initializer, writeConstant, constant);
  pbf.writeMessage(GRAPH.input, writePort, input);
  for (const output of outputs) pbf.writeMessage(GRAPH.output, writePort, output);
}

export function encodeOnnx(model: OnnxModel): Uint8Array {
  const pbf = new PbfWriter();
  pbf.writeVarintField(MODEL.irVersion, IR_VERSION);
  pbf.writeStringField(MODEL.producerName, 'treecast');
  pbf.writeMessage(MODEL.graph, writeGraph, model);
  for (const [domain, version] of Object.entries(OPSETS)) {
    nest(pbf, MODEL.opsetImport, () => {
      pbf.writeStringField(OPSET.domain, domain);
      pbf.writeVarintField(OPSET.version, version);
    });
  }
  for (const [key, value] of Object.entries(model.metadata)) {
    if (value === undefined) continue;
    nest(pbf, MODEL.metadataProps, () => {
      pbf.writeStringField(ENTRY.key, key);
      pbf.writeStringField(ENTRY.value, JSON.stringify(value));
    });
  }
  return pbf.finish();
}
