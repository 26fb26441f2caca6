/*
 * The steps that threads share. Each works on one shard of the rows or one group of the columns, on whichever thread
 * claims it, and takes only numbers as arguments.
 */
import { deriveSeed, Random } from '../../core/numeric/random.ts';
import { binColumn, fitEdges } from '../tree/bins.ts';
import { ROOT } from '../tree/tree.ts';
import { searchSplits } from './best-split.ts';
import { buildHistogram } from './histogram.ts';
import { pack } from './packing.ts';
import { partition } from './partition.ts';
import { type BoostingWorkspace, endRowOf, firstRowOf, GROUP_COLUMNS, spanOf } from './workspace.ts';

/** 2^32 / φ. Its multiples modulo 2^32 are a low-discrepancy sequence, which dithers the rounding of gradients. */
const GOLDEN_RATIO = 0x9e3779b9 | 0;

function cutColumns({ edges, sample }: BoostingWorkspace, group: number, binCount: number): void {
  fitEdges(edges, sample, binCount, group * GROUP_COLUMNS, Math.min(sample.columnCount, (group + 1) * GROUP_COLUMNS));
}

function binRows(workspace: BoostingWorkspace, shard: number): void {
  const { data, edges, binWords, binsByColumn } = workspace;
  const [start, end] = [firstRowOf(shard), endRowOf(workspace, shard)];
  for (const [column, bins] of binsByColumn.entries()) {
    binColumn(edges, data.x, column, { start, end }, bins);
    const group = new Uint8Array(binWords[Math.floor(column / GROUP_COLUMNS)].buffer, column % GROUP_COLUMNS);
    for (let row = start; row < end; row++) group[row * GROUP_COLUMNS] = bins[row];
  }
}

function drawRows(workspace: BoostingWorkspace, shard: number, fraction: number, seed: number): void {
  const { data, roundWeights } = workspace;
  const random = new Random(deriveSeed(seed, shard));
  for (let row = firstRowOf(shard), end = endRowOf(workspace, shard); row < end; row++)
    roundWeights[row] = +(random.next() < fraction) * (data.weights ? data.weights[row] : 1);
}

/**
 * Trees multiply probabilities by exp(leaf value), which spares an exponential a row. This rescales them to sum to 1.
 */
function normalise({ forecasts, data }: BoostingWorkspace, start: number, end: number): void {
  const rowCount = data.y.length;
  for (let row = start; row < end; row++) {
    let total = 0;
    for (let at = row; at < forecasts.length; at += rowCount) total += forecasts[at];
    const scale = 1 / total;
    for (let at = row; at < forecasts.length; at += rowCount) forecasts[at] *= scale;
  }
}

const gradientAt = (forecast: number, target: number, label: number) =>
  forecast - (label < 0 ? target : +(target === label));
const hessianAt = (forecast: number, label: number) => (label < 0 ? 1 : forecast * (1 - forecast));
/** The class that an output forecasts; -1 for a regression. */
const labelOf = ({ data }: BoostingWorkspace, output: number) => (data.classCount === 0 ? -1 : output);

/** Reports two sums for each output: of the gradients' sizes, and of the hessians. */
function startRound(workspace: BoostingWorkspace, shard: number, firstOutput: number): void {
  const { data, forecasts, roundWeights, reports, reportCapacity } = workspace;
  const { y, classCount } = data;
  const start = firstRowOf(shard);
  const end = endRowOf(workspace, shard);
  if (classCount > 0) normalise(workspace, start, end);
  for (let output = firstOutput; output < Math.max(1, classCount); output++) {
    const label = labelOf(workspace, output);
    const offset = output * y.length;
    let gradients = 0;
    let hessians = 0;
    for (let row = start; row < end; row++) {
      gradients += roundWeights[row] * Math.abs(gradientAt(forecasts[offset + row], y[row], label));
      hessians += roundWeights[row] * hessianAt(forecasts[offset + row], label);
    }
    reports[shard * reportCapacity + 2 * output] = gradients;
    reports[shard * reportCapacity + 2 * output + 1] = hessians;
  }
}

/** Puts every row in the root, and reports their packed sum. */
function startTree(
  workspace: BoostingWorkspace,
  shard: number,
  output: number,
  gradientScale: number,
  hessianScale: number,
  seed: number,
): void {
  const { data, forecasts, roundWeights, packed, rows, spans, reports, reportCapacity } = workspace;
  const { y } = data;
  const start = firstRowOf(shard);
  const end = endRowOf(workspace, shard);
  const label = labelOf(workspace, output);
  const offset = output * y.length;
  const salt = seed | 0;
  let total = 0;
  for (let row = start; row < end; row++) {
    const forecast = forecasts[offset + row];
    const gradient = roundWeights[row] * gradientAt(forecast, y[row], label);
    const hessian = roundWeights[row] * hessianAt(forecast, label);
    const dither = (Math.imul(row ^ salt, GOLDEN_RATIO) >>> 12) / 2 ** 20;
    packed[row] = pack(gradient * gradientScale, hessian * hessianScale, dither);
    rows[row] = row;
    total += packed[row];
  }
  spans[spanOf(workspace, shard, ROOT)] = start;
  spans[spanOf(workspace, shard, ROOT) + 1] = end;
  reports[shard * reportCapacity] = total;
}

/** Moves each row's forecast by its leaf, and reports each leaf's weight. */
function finishTree(workspace: BoostingWorkspace, shard: number, output: number, nodeCount: number): void {
  const { data, forecasts, rows, spans, leafValues, reports, reportCapacity } = workspace;
  const { weights, classCount } = data;
  const offset = (output * data.y.length) | 0;
  for (let node = ROOT; node < nodeCount; node++) {
    if (Number.isNaN(leafValues[node])) continue;
    const factor = classCount > 0 ? Math.exp(leafValues[node]) : 1;
    const term = classCount > 0 ? 0 : leafValues[node];
    const start = spans[spanOf(workspace, shard, node)];
    const end = spans[spanOf(workspace, shard, node) + 1];
    let cover = weights ? 0 : end - start;
    for (let i = start; i < end; i++) forecasts[offset + rows[i]] = forecasts[offset + rows[i]] * factor + term;
    if (weights) for (let i = start; i < end; i++) cover += weights[rows[i]];
    reports[shard * reportCapacity + node] = cover;
  }
}

/** Reports each leaf's sums of one output's gradients and hessians. */
function sumLeaves(workspace: BoostingWorkspace, shard: number, output: number, nodeCount: number): void {
  const { data, forecasts, roundWeights, rows, spans, leafValues, reports, reportCapacity } = workspace;
  const offset = (output * data.y.length) | 0;
  for (let node = ROOT; node < nodeCount; node++) {
    if (Number.isNaN(leafValues[node])) continue;
    const span = spanOf(workspace, shard, node);
    let gradients = 0;
    let hessians = 0;
    for (let i = spans[span], end = spans[span + 1]; i < end; i++) {
      const row = rows[i];
      gradients += roundWeights[row] * gradientAt(forecasts[offset + row], data.y[row], output);
      hessians += roundWeights[row] * hessianAt(forecasts[offset + row], output);
    }
    reports[shard * reportCapacity + 2 * node] = gradients;
    reports[shard * reportCapacity + 2 * node + 1] = hessians;
  }
}

const rowSteps = { binRows, drawRows, startRound, startTree, partition, sumLeaves, finishTree };
const steps = { ...rowSteps, cutColumns, searchSplits, buildHistogram };
const names = Object.keys(steps) as (keyof typeof steps)[];

/** Has a step done on all its shards or groups. */
export type RunStep = <Name extends keyof typeof steps>(
  name: Name,
  ...numbers: Parameters<(typeof steps)[Name]> extends [BoostingWorkspace, number, ...infer Numbers] ? Numbers : never
) => void;

/** Returns how many pieces of work the step has. */
export function postStep(workspace: BoostingWorkspace, name: keyof typeof steps, numbers: readonly number[]): number {
  const { posted, shardCount, groupCount, partCount } = workspace;
  posted[0] = names.indexOf(name);
  posted.set(numbers, 1);
  if (name === 'buildHistogram') return partCount * groupCount;
  return name in rowSteps ? shardCount : groupCount;
}

export function runPostedStep(workspace: BoostingWorkspace, shard: number): void {
  const { posted: p } = workspace;
  steps[names[p[0]]](workspace, shard, p[1], p[2], p[3], p[4], p[5], p[6], p[7], p[8]);
}
