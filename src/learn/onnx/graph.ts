import { InputError } from '../../core/input-error.ts';
import { range } from '../../core/numeric/arrays.ts';
import { type Fitted, NO_CALL } from '../definition.ts';
import type { Ensemble } from '../tree/ensemble.ts';
import { type Attribute, type Message, nodeProto, tensorProto, valueInfoProto } from './protobuf.ts';

// ONNX's element types.
export const FLOAT = 1;
export const INT64 = 7;
export const DOUBLE = 11;

/** Fractions of a vote, as 32-bit floats, can miss a quorum, a threshold or a tie by this much. */
export const FLOAT_ROUNDING = 1e-6;

/** Protocol buffers stop at 2 GiB. The rest is left for all that is not a tree. */
const MAX_TREE_BYTES = 2.1e9;

/** The name of a value in the graph. */
export type Tensor = string;

/** A model's answers within a graph. */
export interface Outputs {
  /** By row: the probability of each class, or the one value of a regression. */
  readonly outputs: Tensor;
  /** Adds each row's class, as a column of integers. */
  readonly decide: () => Tensor;
}

/** Adds a model that reads `x` to the graph. */
export type Convert = (fitted: Fitted, x: Tensor) => Outputs;

/** Adds one kind of model. Wrappers add the models inside them with `convert`. */
export type Converter<State> = (graph: Graph, fitted: Fitted<State>, x: Tensor, convert: Convert) => Outputs;

export class Graph {
  readonly nodes: Message[] = [];
  readonly constants: Message[] = [];
  readonly outputs: Message[] = [];
  #treeBytes = 0;

  apply(type: string, inputs: Tensor[], attributes?: Record<string, Attribute>, domain?: string): Tensor {
    const output = `${type}_${this.nodes.length}`;
    this.nodes.push(nodeProto(type, inputs, output, attributes, domain));
    return output;
  }

  /** Makes a value an output of the model. Without a `width`, its one column becomes a vector. */
  expose(value: Tensor, name: string, type: number, width?: number): void {
    const shaped = width ? value : this.apply('Squeeze', [value, this.integers([1])]);
    this.nodes.push(nodeProto('Identity', [shaped], name));
    this.outputs.push(valueInfoProto(name, type, width));
  }

  floats = this.#constantsOf(FLOAT, (list) => Float32Array.from(list));
  doubles = this.#constantsOf(DOUBLE, (list) => Float64Array.from(list));
  integers = this.#constantsOf(INT64, (list) => BigInt64Array.from(list, BigInt));

  /** The answers of a model that predicts its likeliest class. */
  likeliest(outputs: Tensor): Outputs {
    return { outputs, decide: () => this.apply('ArgMax', [outputs], { axis: 1 }) };
  }

  /** Refuses a model that is too large before any of it is written. */
  reserve(bytes: number): void {
    this.#treeBytes += bytes;
    if (this.#treeBytes <= MAX_TREE_BYTES) return;
    throw new InputError(
      `This model needs about ${(this.#treeBytes / 1e9).toFixed(1)} GB as ONNX, whose files stop at 2 GB. ` +
        'Fit fewer trees, or smaller ones with minLeaf or maxDepth.',
    );
  }

  #constantsOf(type: number, store: (list: number[]) => ArrayBufferView) {
    return (values: number | ArrayLike<number>, shape?: number[]): Tensor => {
      const name = `constant_${this.constants.length}`;
      const [list, ownShape] = typeof values === 'number' ? [[values], []] : [Array.from(values), [values.length]];
      this.constants.push(tensorProto(name, type, shape ?? ownShape, store(list)));
      return name;
    };
  }
}

/** From margins to outputs. */
export const onnxLinks: Record<Ensemble['link'], (graph: Graph, margins: Tensor) => Tensor> = {
  identity: (_, margins) => margins,
  logistic(graph, margin) {
    const probabilities = [graph.apply('Neg', [margin]), margin].map((logOdds) => graph.apply('Sigmoid', [logOdds]));
    return graph.apply('Concat', probabilities, { axis: 1 });
  },
  softmax: (graph, margins) => graph.apply('Softmax', [margins], { axis: 1 }),
};

export const rowSums = (graph: Graph, values: Tensor) => graph.apply('ReduceSum', [values, graph.integers([1])]);
export const asFloats = (graph: Graph, values: Tensor) => graph.apply('Cast', [values], { to: FLOAT });
export const columnsOf = (graph: Graph, values: Tensor, columns: ArrayLike<number>) =>
  graph.apply('Gather', [values, graph.integers(columns)], { axis: 1 });
export const predictIf = (graph: Graph, stands: Tensor, prediction: Tensor) =>
  graph.apply('Where', [stands, prediction, graph.integers(NO_CALL)]);

/** A row of zeros with a one at the predicted class, if there is one. */
export const oneHot = (graph: Graph, prediction: Tensor, classCount: number) =>
  asFloats(graph, graph.apply('Equal', [prediction, graph.integers(range(0, classCount))]));
