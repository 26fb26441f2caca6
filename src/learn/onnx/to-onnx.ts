import { PbfWriter } from 'pbf';
import { InputError } from '../../core/input-error.ts';
import { type Fitted, NO_CALL } from '../definition.ts';
import { definitionOf, kindOf, learners } from '../engine.ts';
import { type Names, namesFor } from '../explain/rules.ts';
import { ownClasses } from '../labels.ts';
import { plainModel } from '../stored-model.ts';
import { type Convert, FLOAT, Graph, INT64, type Tensor } from './graph.ts';
import { modelProto, valueInfoProto, writeMessage } from './protobuf.ts';

const INPUT = 'features';

/** The names go into the file's metadata, as JSON lists. */
export interface OnnxOptions extends Names {
  /** A regression on the same columns, whose value becomes the output `score`. */
  readonly scoreModel?: Fitted;
  /** More entries for the metadata, each stored as JSON. */
  readonly metadata?: Readonly<Record<string, unknown>>;
}

function converterOn(graph: Graph): Convert {
  return function convert(fitted, x) {
    const { toOnnx } = definitionOf(fitted.spec);
    if (toOnnx) return toOnnx(graph, fitted, x, convert);
    const able = learners.filter((definition) => definition.toOnnx).map(kindOf);
    throw new InputError(`${fitted.spec.kind} has no ONNX form. These have: ${able.join(', ')}.`);
  };
}

/** Classes that are numbers come out as themselves. Text and booleans stay positions among `class_names`. */
function asLabels(graph: Graph, positions: Tensor, model: Fitted): Tensor {
  const labels = ownClasses(model) as readonly number[] | undefined;
  if (!labels?.every(Number.isInteger)) return positions;
  // Gather reads NO_CALL, -1, as the last entry.
  const noCall = labels.includes(NO_CALL) ? Math.min(...labels) - 1 : NO_CALL;
  return graph.apply('Gather', [graph.integers([...labels, noCall]), positions]);
}

/**
 * The bytes of an ONNX file. It reads `features`, rows of 32-bit floats, and gives `label` and `probabilities` or, for a
 * regression, `value`.
 *
 * @example
 * const model = await decisionTree().fit([[1], [2], [8], [9]], ['low', 'low', 'high', 'high']);
 * console.log(toOnnx(model, { featureNames: ['rsi'] }).length);
 */
export function toOnnx(model: Fitted, options: OnnxOptions = {}): Uint8Array {
  const { classCount, columnCount } = plainModel(model);
  const { featureNames, classNames } = namesFor(model, options);
  const { scoreModel } = options;
  if (scoreModel && (scoreModel.classCount !== 0 || scoreModel.columnCount !== columnCount)) {
    throw new InputError(`scoreModel must be a regression on the model's ${columnCount} columns.`);
  }
  const graph = new Graph();
  const convert = converterOn(graph);
  const { outputs, decide } = convert(model, INPUT);
  if (classCount === 0) {
    graph.expose(outputs, 'value', FLOAT);
  } else {
    graph.expose(asLabels(graph, decide(), model), 'label', INT64);
    graph.expose(outputs, 'probabilities', FLOAT, classCount);
  }
  if (scoreModel) graph.expose(convert(scoreModel, INPUT).outputs, 'score', FLOAT);

  const metadata = { feature_names: featureNames, class_names: classNames, ...options.metadata };
  const pbf = new PbfWriter();
  writeMessage(modelProto(graph, valueInfoProto(INPUT, FLOAT, columnCount), metadata), pbf);
  return pbf.finish();
}
