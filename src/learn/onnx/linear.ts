import type { LinearState } from '../linear/linear-model.ts';
import type { LogisticState } from '../linear/logistic-problem.ts';
import { type Converter, type Graph, onnxLinks, type Tensor } from './graph.ts';
import { DOUBLE, FLOAT } from './protobuf.ts';

/** In double precision: on unscaled columns, large terms cancel. */
function scoresOf(graph: Graph, { coefficients, intercepts, means }: LinearState, x: Tensor): Tensor {
  const byScore = graph.doubles(coefficients, [intercepts.length, means.length]);
  const products = graph.apply('MatMul', [
    graph.apply('Cast', [x], { to: DOUBLE }),
    graph.apply('Transpose', [byScore]),
  ]);
  return graph.apply('Cast', [graph.apply('Add', [products, graph.doubles(intercepts)])], { to: FLOAT });
}

export const convertLinear: Converter<LinearState> = (graph, { state }, x) =>
  graph.likeliest(scoresOf(graph, state, x));

export const convertLogistic: Converter<LogisticState> = (graph, { state, classCount }, x) => {
  const { classes } = state;
  const probabilities = onnxLinks[classes.length === 2 ? 'logistic' : 'softmax'](graph, scoresOf(graph, state, x));
  if (classes.length === classCount) return graph.likeliest(probabilities);
  const places = new Float32Array(classes.length * classCount);
  for (const [i, label] of classes.entries()) places[i * classCount + label] = 1;
  return graph.likeliest(graph.apply('MatMul', [probabilities, graph.floats(places, [classes.length, classCount])]));
};
