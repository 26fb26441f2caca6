import * as z from 'zod';
import { argMax } from '../../core/numeric/arrays.ts';
import { Matrix } from '../../core/numeric/matrix.ts';
import { deriveSeed } from '../../core/numeric/random.ts';
import { normalised } from '../../core/numeric/statistics.ts';
import {
  defineLearner,
  type Engine,
  type Explanation,
  type Fitted,
  type ImportancesOf,
  learnerSchema,
  NO_CALL,
} from '../definition.ts';
import type { InnerModel } from '../explain/unwrap.ts';
import {
  asFloats,
  type Converter,
  columnsOf,
  FLOAT_ROUNDING,
  type Graph,
  oneHot,
  predictIf,
  rowSums,
  type Tensor,
} from '../onnx/graph.ts';
import { nestedLearner } from './nested.ts';

/** Votes are sums of fractions, so they can miss a quorum, a threshold or a tie by this much. */
export const ROUNDING = 1e-12;

export const votingOptions = {
  rule: z
    .enum(['majority', 'soft'])
    .default('majority')
    .describe("Counts the members' calls, or averages their probabilities. A regression always averages."),
  quorum: z
    .number()
    .gt(0)
    .max(1)
    .optional()
    .describe('The share of the vote that a call needs, such as 0.75 for 3 of 4. With one, a tie is no call.'),
};

export interface Member {
  readonly model: Fitted;
  /** The members' weights add up to 1. */
  readonly weight: number;
  /** The columns that it sees. Default: all. */
  readonly columns?: Int32Array;
}

export interface VotingEnsemble {
  readonly members: readonly Member[];
}

const inputOf = ({ columns }: Member, x: Matrix) => (columns ? Matrix.pickColumns(x, columns) : x);
const averages = ({ spec, classCount }: Fitted) => classCount === 0 || spec.rule === 'soft';

/** Each class's fraction of the vote, or the mean output. A member that abstains adds to no class. */
async function countVotes(fitted: Fitted<VotingEnsemble>, x: Matrix, engine: Engine): Promise<Float64Array> {
  const { classCount } = fitted;
  const totals = new Float64Array(x.rowCount * Math.max(1, classCount));
  for (const member of fitted.state.members) {
    if (averages(fitted)) {
      const outputs = await engine.outputs(member.model, inputOf(member, x));
      for (let cell = 0; cell < totals.length; cell++) totals[cell] += member.weight * outputs[cell];
    } else {
      const predictions = await engine.predict(member.model, inputOf(member, x));
      for (let row = 0; row < predictions.length; row++) {
        if (predictions[row] !== NO_CALL) totals[row * classCount + predictions[row]] += member.weight;
      }
    }
  }
  return totals;
}

/** Votes that were not cast are split evenly, so that each row adds up to 1. */
async function outputs(fitted: Fitted<VotingEnsemble>, x: Matrix, engine: Engine): Promise<Float64Array> {
  const { classCount } = fitted;
  const votes = await countVotes(fitted, x, engine);
  if (averages(fitted)) return votes;
  for (let start = 0; start < votes.length; start += classCount) {
    let uncast = 1;
    for (let k = 0; k < classCount; k++) uncast -= votes[start + k];
    if (uncast > ROUNDING) for (let k = 0; k < classCount; k++) votes[start + k] += uncast / classCount;
  }
  return votes;
}

function winnerOf(votes: Float64Array, quorum: number | undefined): number {
  const winner = argMax(votes);
  if (quorum === undefined) return votes[winner] > 0 ? winner : NO_CALL;
  const isTied = votes.some((vote, k) => k !== winner && vote > votes[winner] - ROUNDING);
  return isTied || votes[winner] < quorum - ROUNDING ? NO_CALL : winner;
}

async function decide(fitted: Fitted<VotingEnsemble>, x: Matrix, engine: Engine): Promise<Float64Array> {
  const { classCount, spec } = fitted;
  const votes = await countVotes(fitted, x, engine);
  const votesOf = (row: number) => votes.subarray(row * classCount, (row + 1) * classCount);
  return new Float64Array(x.rowCount).map((_, row) => winnerOf(votesOf(row), spec.quorum as number | undefined));
}

/** An average is explained by the average of its members' explanations. A count of votes has none. */
function explain(fitted: Fitted<VotingEnsemble>, x: Matrix, engine: Engine): Explanation | undefined {
  if (!averages(fitted)) return undefined;
  const width = Math.max(1, fitted.classCount);
  const base = new Float64Array(width);
  const contributions = new Float64Array(x.rowCount * x.columnCount * width);
  for (const member of fitted.state.members) {
    const { model, weight, columns } = member;
    const own = engine.explain(model, inputOf(member, x));
    if (!own) return undefined;
    for (let k = 0; k < width; k++) base[k] += weight * own.base[k];
    for (let row = 0, cell = 0; row < x.rowCount; row++) {
      for (let i = 0; i < model.columnCount; i++) {
        const start = (row * x.columnCount + (columns ? columns[i] : i)) * width;
        for (let k = 0; k < width; k++) contributions[start + k] += weight * own.contributions[cell++];
      }
    }
  }
  return { base, contributions };
}

/** The weighted mean of the members' importances, if they all have them. */
function importances({ columnCount, state }: Fitted<VotingEnsemble>, importancesOf: ImportancesOf) {
  const totals = new Float64Array(columnCount);
  for (const { model, weight, columns } of state.members) {
    const own = importancesOf(model);
    if (!own) return undefined;
    for (const [i, importance] of own.entries()) totals[columns ? columns[i] : i] += weight * importance;
  }
  return totals;
}

function onnxWinner(graph: Graph, fractions: Tensor, quorum: number | undefined): Tensor {
  const winner = graph.likeliest(fractions).decide();
  const largest = graph.apply('GatherElements', [fractions, winner], { axis: 1 });
  if (quorum === undefined) return predictIf(graph, graph.apply('Greater', [largest, graph.floats(0)]), winner);
  const leaders = graph.apply('Greater', [fractions, graph.apply('Sub', [largest, graph.floats(FLOAT_ROUNDING)])]);
  const isAlone = graph.apply('Less', [rowSums(graph, asFloats(graph, leaders)), graph.floats(2)]);
  const hasQuorum = graph.apply('GreaterOrEqual', [largest, graph.floats(quorum - FLOAT_ROUNDING)]);
  return predictIf(graph, graph.apply('And', [isAlone, hasQuorum]), winner);
}

const toOnnx: Converter<VotingEnsemble> = (graph, fitted, x, convert) => {
  const { spec, classCount, state } = fitted;
  const votes = state.members.map(({ model, weight, columns }) => {
    const { outputs, decide } = convert(model, columns ? columnsOf(graph, x, columns) : x);
    return graph.apply('Mul', [averages(fitted) ? outputs : oneHot(graph, decide(), classCount), graph.floats(weight)]);
  });
  const fractions = graph.apply('Sum', votes);
  const decide = () => onnxWinner(graph, fractions, spec.quorum as number | undefined);
  if (averages(fitted)) return { outputs: fractions, decide };
  const uncast = graph.apply('Relu', [graph.apply('Sub', [graph.floats(1), rowSums(graph, fractions)])]);
  return { outputs: graph.apply('Add', [fractions, graph.apply('Div', [uncast, graph.floats(classCount)])]), decide };
};

export const votingMethods = { outputs, decide, explain, importances, toOnnx };

/** The `unwrap` of an ensemble with one member, which sees some of the columns. */
export function onlyMember({ state }: Fitted<{ members: readonly [Required<Member>] }>): InnerModel {
  const [{ model, columns }] = state.members;
  return { model, restate: (condition) => ({ ...condition, column: columns[condition.column] }) };
}

export const voting = defineLearner({
  schema: learnerSchema('voting', {
    learners: z.array(nestedLearner).describe('The members, each fitted on all the rows.'),
    weights: z.array(z.number().positive()).optional().describe("Each member's say. Default: all alike."),
    ...votingOptions,
  }).refine(({ learners, weights = learners }) => weights.length === learners.length, {
    path: ['weights'],
    error: 'give one weight for each of the learners.',
  }),
  title: 'Voting',
  description: 'Combines several learners.',
  tasks: ['classification', 'regression'],
  spreadsFit: true,
  async fit(data, { learners, weights = learners.map(() => 1), seed }, engine): Promise<VotingEnsemble> {
    const models = await Promise.all(learners.map((learner, i) => engine.fit(learner, data, deriveSeed(seed, i))));
    return { members: normalised(weights).map((weight, i) => ({ model: models[i], weight })) };
  },
  ...votingMethods,
});
