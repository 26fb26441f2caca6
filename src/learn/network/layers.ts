import { sharedArray } from '../../core/numeric/arrays.ts';
import { addScaled, type Grid, grid, multiplyInto, transposed } from '../../core/numeric/grid.ts';
import type { Matrix } from '../../core/numeric/matrix.ts';
import type { Random } from '../../core/numeric/random.ts';
import { sum } from '../../core/numeric/statistics.ts';
import { BLOCK_ROWS, forEachBlock } from '../linalg/blocks.ts';
import { simdMultiplyInto } from '../linalg/simd-product.ts';

export type Activation = 'relu' | 'tanh' | 'logistic';

/** `scaleByDerivative` multiplies errors by the activation's derivative, which it finds from the outputs. */
interface ActivationRule {
  apply(values: Float64Array): void;
  scaleByDerivative(errors: Float64Array, outputs: Float64Array): void;
}

// Each has its own loops, and those of relu no branch: the signs of sums cannot be predicted.
const activations: Record<Activation, ActivationRule> = {
  relu: {
    apply(values) {
      for (let i = 0; i < values.length; i++) values[i] = (values[i] + Math.abs(values[i])) / 2;
    },
    scaleByDerivative(errors, outputs) {
      for (let i = 0; i < errors.length; i++) errors[i] *= +(outputs[i] > 0);
    },
  },
  tanh: {
    apply(values) {
      for (let i = 0; i < values.length; i++) values[i] = Math.tanh(values[i]);
    },
    scaleByDerivative(errors, outputs) {
      for (let i = 0; i < errors.length; i++) errors[i] *= 1 - outputs[i] * outputs[i];
    },
  },
  logistic: {
    apply(values) {
      for (let i = 0; i < values.length; i++) values[i] = 1 / (1 + Math.exp(-values[i]));
    },
    scaleByDerivative(errors, outputs) {
      for (let i = 0; i < errors.length; i++) errors[i] *= outputs[i] * (1 - outputs[i]);
    },
  },
};

export interface Network {
  /** The number of columns, the units of each hidden layer, and the number of outputs. */
  readonly sizes: readonly number[];
  readonly activation: Activation;
  /** Layer after layer: a row of weights for each of its inputs, then a row of biases. */
  readonly parameters: Float64Array;
}

/** Views of each layer's part of the parameters, or of anything laid out like them. */
export function layersOf(sizes: readonly number[], parameters: Float64Array): Grid[] {
  let end = 0;
  return sizes.slice(1).map((units, layer) => {
    const start = end;
    end += (sizes[layer] + 1) * units;
    return grid(sizes[layer] + 1, units, parameters.subarray(start, end));
  });
}

/** In shared memory, with every parameter 0. */
export function blankNetwork(sizes: readonly number[], activation: Activation): Network {
  const count = sum(sizes.slice(1).map((units, layer) => (sizes[layer] + 1) * units));
  return { sizes, activation, parameters: sharedArray(Float64Array, count) };
}

/** Glorot's uniform start. */
export function randomise({ sizes, activation, parameters }: Network, random: Random): void {
  for (const { values, rowCount, columnCount } of layersOf(sizes, parameters)) {
    const bound = Math.sqrt((activation === 'logistic' ? 2 : 6) / (rowCount - 1 + columnCount));
    for (let i = 0; i < values.length; i++) values[i] = bound * (2 * random.next() - 1);
  }
}

/**
 * Takes blocks of rows through a network and their errors back. Inside it a row of a block is a column, so that a
 * layer's outputs lie together, followed by the ones that its successor's biases multiply.
 */
export function propagationOf({ sizes, activation, parameters }: Network) {
  const layers = layersOf(sizes, parameters);
  const { apply, scaleByDerivative } = activations[activation];
  const layerOutputs = layers.map(({ columnCount }) => new Float64Array((columnCount + 1) * BLOCK_ROWS));
  const layerErrors = layers.map(({ rowCount }) => new Float64Array(rowCount * BLOCK_ROWS));
  const part = new Float64Array(parameters.length);
  const origin = new Float64Array(sizes[0]);
  let layerInputs: Grid[] = [];

  /** Visits the scores of one block of rows after another: a row of them for each of its rows. */
  function forEachScored(x: Matrix, visit: (scores: Grid, start: number) => void): void {
    forEachBlock(x, origin, (block, start) => visit(forward(block), start), 1);
  }

  /** The block's last column is spare, for the ones. */
  function forward(block: Grid): Grid {
    const { rowCount } = block;
    for (let row = 1; row <= rowCount; row++) block.values[row * block.rowStep - 1] = 1;
    layerInputs = [transposed(block)];
    const last = layers.length - 1;
    for (let i = 0; i < last; i++) {
      const units = layers[i].columnCount;
      const outputs = layerOutputs[i];
      simdMultiplyInto(outputs, transposed(layers[i]), layerInputs[i]);
      apply(outputs.subarray(0, units * rowCount));
      layerInputs.push(grid(units + 1, rowCount, outputs.fill(1, units * rowCount, (units + 1) * rowCount)));
    }
    multiplyInto(layerOutputs[last], transposed(layerInputs[last]), layers[last]);
    return grid(rowCount, layers[last].columnCount, layerOutputs[last]);
  }

  /**
   * Backpropagation: from the loss's gradient in the last scores, adds that in each layer's parameters to `gradients`.
   */
  function backward(scoreGradients: Grid, gradients: readonly Grid[]): void {
    let errors = transposed(scoreGradients);
    for (let i = layers.length - 1; i >= 0; i--) {
      const inputs = layerInputs[i];
      // The last layer has too few units to repay the copies.
      const multiply = i === layers.length - 1 ? multiplyInto : simdMultiplyInto;
      multiply(part, inputs, transposed(errors));
      addScaled(gradients[i].values, part);
      if (i === 0) return;
      const { rowCount, columnCount, values } = layers[i];
      const earlier = layerErrors[i].subarray(0, (rowCount - 1) * scoreGradients.rowCount);
      multiply(earlier, grid(rowCount - 1, columnCount, values), errors);
      scaleByDerivative(earlier, inputs.values);
      errors = grid(rowCount - 1, scoreGradients.rowCount, earlier);
    }
  }

  return { forEachScored, backward };
}
