import * as z from 'zod';
import { argMax } from '../../numeric/arrays.ts';
import { Matrix } from '../../numeric/matrix.ts';
import { type Engine, type Explanation, type Fitted, NO_CALL } from '../definition.ts';

/** Shares of the vote are sums of fractions, so they can miss a quorum, a threshold or a tie by this much. */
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

export interface Committee {
  readonly members: readonly Member[];
}

const inputOf = ({ columns }: Member, x: Matrix) => (columns ? Matrix.pickColumns(x, columns) : x);
const averages = ({ spec, classCount }: Fitted) => classCount === 0 || spec.rule === 'soft';

/** Each class's share of the vote, or the mean output. A member that makes no call adds to no class. */
async function tally(fitted: Fitted<Committee>, x: Matrix, engine: Engine): Promise<Float64Array> {
  const { classCount } = fitted;
  const totals = new Float64Array(x.rowCount * Math.max(1, classCount));
  for (const member of fitted.state.members) {
    if (averages(fitted)) {
      const outputs = await engine.outputs(member.model, inputOf(member, x));
      for (let cell = 0; cell < totals.length; cell++) totals[cell] += member.weight * outputs[cell];
    } else {
      const calls = await engine.predict(member.model, inputOf(member, x));
      for (let row = 0; row < calls.length; row++) {
        if (calls[row] !== NO_CALL) totals[row * classCount + calls[row]] += member.weight;
      }
    }
  }
  return totals;
}

/** Votes that were not cast are split evenly, so that each row adds up to 1. */
async function outputs(fitted: Fitted<Committee>, x: Matrix, engine: Engine): Promise<Float64Array> {
  const { classCount } = fitted;
  const shares = await tally(fitted, x, engine);
  if (averages(fitted)) return shares;
  for (let start = 0; start < shares.length; start += classCount) {
    let uncast = 1;
    for (let k = 0; k < classCount; k++) uncast -= shares[start + k];
    if (uncast > ROUNDING) for (let k = 0; k < classCount; k++) shares[start + k] += uncast / classCount;
  }
  return shares;
}

function callOf(shares: Float64Array, quorum: number | undefined): number {
  const winner = argMax(shares);
  if (quorum === undefined) return shares[winner] > 0 ? winner : NO_CALL;
  const isTied = shares.some((share, k) => k !== winner && share > shares[winner] - ROUNDING);
  return isTied || shares[winner] < quorum - ROUNDING ? NO_CALL : winner;
}

async function decide(fitted: Fitted<Committee>, x: Matrix, engine: Engine): Promise<Float64Array> {
  const { classCount, spec } = fitted;
  const shares = await tally(fitted, x, engine);
  const sharesOf = (row: number) => shares.subarray(row * classCount, (row + 1) * classCount);
  return new Float64Array(x.rowCount).map((_, row) => callOf(sharesOf(row), spec.quorum as number | undefined));
}

/** An average is explained by the average of its members' explanations. A count of votes has none. */
function explain(fitted: Fitted<Committee>, x: Matrix, engine: Engine): Explanation | undefined {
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

export const committeeAnswers = { outputs, decide, explain };
