import { InputError } from '../../input/input-error.ts';
import { range } from '../../numeric/arrays.ts';
import { type Fitted, NO_CALL } from '../definition.ts';
import type { Ensemble } from '../tree/ensemble.ts';
import type { Attribute, Constant, Operation } from './protobuf.ts';

// ONNX's element types.
export const FLOAT = 1;
export const INT64 = 7;
export const DOUBLE = 11;
export const ML_DOMAIN = 'ai.onnx.ml';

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

type Numbers = number | ArrayLike<number>;

export class Graph {
  readonly operations: Operation[] = [];
  readonly constants: Constant[] = [];
  #treeBytes = 0;

  apply(type: string, inputs: readonly Tensor[], attributes: Record<string, Attribute> = {}, domain = ''): Tensor {
    const output = `${type}_${this.operations.length}`;
    this.operations.push({ type, domain, inputs, output, attributes });
    return output;
  }

  /** Gives a value the name by which users ask for it. */
  expose(value: Tensor, name: string): void {
    this.operations.push({ type: 'Identity', domain: '', inputs: [value], output: name, attributes: {} });
  }

  floats(values: Numbers, shape?: readonly number[]): Tensor {
    return this.#constant(FLOAT, values, (list) => Float32Array.from(list), shape);
  }

  doubles(values: Numbers, shape?: readonly number[]): Tensor {
    return this.#constant(DOUBLE, values, (list) => Float64Array.from(list), shape);
  }

  integers(values: Numbers): Tensor {
    return this.#constant(INT64, values, (list) => BigInt64Array.from(list, BigInt));
  }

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

  #constant(
    type: number,
    values: Numbers,
    store: (list: number[]) => ArrayBufferView,
    shape?: readonly number[],
  ): Tensor {
    const name = `constant_${this.constants.length}`;
    const [list, ownShape] = typeof values === 'number' ? [[values], []] : [Array.from(values), [values.length]];
    this.constants.push({ name, type, shape: shape ?? ownShape, values: store(list) });
    return name;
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
