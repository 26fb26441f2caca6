import { range } from '../../numeric/arrays.ts';
import { NO_CALL } from '../definition.ts';
import type { Selection } from '../selection/selected.ts';
import type { Abstaining } from '../wrappers/abstaining.ts';
import type { Wrapped } from '../wrappers/nested.ts';
import type { Scaling } from '../wrappers/scaled.ts';
import { FLOOR, type TemperatureScaling } from '../wrappers/temperature.ts';
import type { VotingEnsemble } from '../wrappers/voting-ensemble.ts';
import type { Converter, Graph, Tensor } from './graph.ts';
import { DOUBLE, FLOAT } from './protobuf.ts';

/** Shares of a vote, as 32-bit floats, can miss a quorum, a threshold or a tie by this much. */
const ROUNDING = 1e-6;

const rowSums = (graph: Graph, values: Tensor) => graph.apply('ReduceSum', [values, graph.integers([1])]);
const asFloats = (graph: Graph, values: Tensor) => graph.apply('Cast', [values], { to: FLOAT });
const columnsOf = (graph: Graph, values: Tensor, columns: ArrayLike<number>) =>
  graph.apply('Gather', [values, graph.integers(columns)], { axis: 1 });
const predictIf = (graph: Graph, stands: Tensor, prediction: Tensor) =>
  graph.apply('Where', [stands, prediction, graph.integers(NO_CALL)]);

/** A row of zeros with a one at the class called, if any is. */
const oneHot = (graph: Graph, prediction: Tensor, classCount: number) =>
  asFloats(graph, graph.apply('Equal', [prediction, graph.integers(range(0, classCount))]));

/** For a wrapper whose work is done once it has fitted. */
export const convertWrapped: Converter<Wrapped> = (_, { state }, x, convert) => convert(state.model, x);

export const convertSelected: Converter<Selection> = (graph, { state }, x, convert) => {
  const [{ model, columns }] = state.members;
  return convert(model, columnsOf(graph, x, columns));
};

/** In double precision, so that a tree inside sees the very floats that its thresholds were set on. */
export const convertScaled: Converter<Wrapped & Scaling> = (graph, { state }, x, convert) => {
  const gaps = graph.apply('Sub', [graph.apply('Cast', [x], { to: DOUBLE }), graph.doubles(state.means)]);
  const scores = asFloats(graph, graph.apply('Div', [gaps, graph.doubles(state.deviations)]));
  const filled = graph.apply('Where', [graph.apply('IsNaN', [scores]), graph.floats(0), scores]);
  return convert(state.model, graph.apply('Clip', [filled, graph.floats(-state.clip), graph.floats(state.clip)]));
};

export const convertCalibrated: Converter<Wrapped & TemperatureScaling> = (graph, { state }, x, convert) => {
  const { model, prior, temperature } = state;
  const logs = graph.apply('Log', [graph.apply('Add', [convert(model, x).outputs, graph.floats(FLOOR)])]);
  const tempered = graph.apply('Mul', [logs, graph.floats(temperature)]);
  const margins = graph.apply('Add', [
    tempered,
    graph.floats(prior.map((fraction) => (1 - temperature) * Math.log(fraction))),
  ]);
  return graph.likeliest(graph.apply('Softmax', [margins], { axis: 1 }));
};

export const convertAbstaining: Converter<Abstaining> = (graph, fitted, x, convert) => {
  const { spec, classCount, state } = fitted;
  const { outputs, decide } = convert(state.model, x);
  const isConfident = (probability: Tensor) =>
    graph.apply('GreaterOrEqual', [probability, graph.floats(state.threshold - ROUNDING)]);
  function stands(prediction: Tensor): Tensor {
    if (spec.rule !== 'roc')
      return isConfident(rowSums(graph, graph.apply('Mul', [outputs, oneHot(graph, prediction, classCount)])));
    const looksDown = graph.apply('Not', [isConfident(columnsOf(graph, outputs, [classCount - 1]))]);
    return graph.apply('Or', [graph.apply('Equal', [prediction, graph.integers(classCount - 1)]), looksDown]);
  }
  return {
    outputs,
    decide() {
      const prediction = decide();
      return predictIf(graph, stands(prediction), prediction);
    },
  };
};

function winnerOf(graph: Graph, fractions: Tensor, quorum: number | undefined): Tensor {
  const winner = graph.likeliest(fractions).decide();
  const largest = graph.apply('GatherElements', [fractions, winner], { axis: 1 });
  if (quorum === undefined) return predictIf(graph, graph.apply('Greater', [largest, graph.floats(0)]), winner);
  const leaders = graph.apply('Greater', [fractions, graph.apply('Sub', [largest, graph.floats(ROUNDING)])]);
  const isAlone = graph.apply('Less', [rowSums(graph, asFloats(graph, leaders)), graph.floats(2)]);
  const hasQuorum = graph.apply('GreaterOrEqual', [largest, graph.floats(quorum - ROUNDING)]);
  return predictIf(graph, graph.apply('And', [isAlone, hasQuorum]), winner);
}

export const convertVotingEnsemble: Converter<VotingEnsemble> = (graph, { spec, classCount, state }, x, convert) => {
  const averages = classCount === 0 || spec.rule === 'soft';
  const votes = state.members.map(({ model, weight, columns }) => {
    const { outputs, decide } = convert(model, columns ? columnsOf(graph, x, columns) : x);
    return graph.apply('Mul', [averages ? outputs : oneHot(graph, decide(), classCount), graph.floats(weight)]);
  });
  const fractions = graph.apply('Sum', votes);
  const decide = () => winnerOf(graph, fractions, spec.quorum as number | undefined);
  if (averages) return { outputs: fractions, decide };
  const uncast = graph.apply('Relu', [graph.apply('Sub', [graph.floats(1), rowSums(graph, fractions)])]);
  return { outputs: graph.apply('Add', [fractions, graph.apply('Div', [uncast, graph.floats(classCount)])]), decide };
};
