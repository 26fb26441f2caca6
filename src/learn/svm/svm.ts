import * as z from 'zod';
import type { Executor } from '../../core/executor.ts';
import { InputError } from '../../core/input-error.ts';
import { positionsWhere } from '../../core/numeric/arrays.ts';
import { Matrix } from '../../core/numeric/matrix.ts';
import { standardDeviation } from '../../core/numeric/statistics.ts';
import { defineLearner, learnerSchema, type TrainingSet } from '../definition.ts';
import { amongAllClasses, presentClasses } from '../targets.ts';
import { inSharedMemory, pickTrainingRows, rowLimitOption, rowsWithinLimit } from '../training-set.ts';
import { logRange } from '../tuning/space.ts';
import type { Machine, MachineOptions } from './machine.ts';
import { coupledProbabilities, marginsOf, marginsTask, pairsOf, type SvmState, votedClasses } from './svm-model.ts';
import { pairTask, regressorTask, runMachine } from './tasks.ts';

const MAX_CLASSES = 50;

const schema = learnerSchema('svm', {
  kernel: z.enum(['rbf', 'linear']).default('rbf').describe('A boundary that curves, or a flat one.'),
  gamma: z
    .union([z.number().positive(), z.literal('scale')])
    .default('scale')
    .describe('How fast the RBF kernel falls with distance. "scale" is 1 / (columns × the variance of all cells).'),
  cost: z.number().positive().default(1).describe("The price of a row inside the margin: scikit-learn's C."),
  nu: z
    .number()
    .gt(0)
    .max(1)
    .optional()
    .describe('Makes a Nu-SVC: the most rows, as a share, inside the margin. Replaces cost.'),
  epsilon: z.number().min(0).default(0.1).describe("A regression ignores errors up to this, in the target's units."),
  tolerance: z.number().min(1e-6).default(1e-3).describe('Stop when no margin is off by more.'),
  rowLimit: rowLimitOption(50_000),
});

export type SvmOptions = z.output<typeof schema> & { seed: number };

/** 1 / (columns × the variance of all cells), or 1 if they are all alike. */
function scaledGamma(x: Matrix): number {
  const { values } = Matrix.dense(x);
  const variance = standardDeviation(values) ** 2 * (1 - 1 / values.length);
  return variance > 0 ? 1 / (x.columnCount * variance) : 1;
}

/** A sample's classes can be less even than its fold's. */
const NU_HEADROOM = 0.7;

/** A Nu-SVC has no solution where nu exceeds twice the smaller fraction in some pair of classes. */
function highestNu(classTotals: Float64Array): number {
  const [smallest, largest] = [Math.min(...classTotals), Math.max(...classTotals)];
  return (2 * smallest) / (smallest + largest);
}

function checkClasses(totals: Float64Array, nu = 0): void {
  if (totals.length > MAX_CLASSES) {
    throw new InputError(
      `svm fits a machine for each pair of classes, and takes at most ${MAX_CLASSES}, not ${totals.length}. To predict a quantity, set task: 'regression'.`,
    );
  }
  if (nu <= highestNu(totals)) return;
  throw new InputError(
    `svm: nu of ${nu} is too high for classes this uneven. Use at most ${Math.floor(highestNu(totals) * 1e4) / 1e4}, or leave nu out.`,
  );
}

/** Keeps only the rows that some machine uses. Each machine has a coefficient for every row. */
function packMachines(x: Matrix, machines: readonly Machine[]) {
  const used = positionsWhere(x.rowCount, (row) => machines.some(({ coefficients }) => coefficients[row] !== 0));
  return {
    supports: Matrix.dense(Matrix.pickRows(x, used)).values,
    coefficients: inSharedMemory(machines.flatMap(({ coefficients }) => Array.from(used, (row) => coefficients[row]))),
    biases: Float64Array.from(machines, ({ bias }) => bias),
  };
}

/** Machines get a thread each, which is the most efficient, except that those of a last, short round share them all. */
function threadsFor(machine: number, machineCount: number, slots: number): number {
  const lastRound = machineCount % slots;
  return machine < machineCount - lastRound ? 1 : Math.floor(slots / lastRound);
}

function fitPairs(data: TrainingSet, classes: Int32Array, options: MachineOptions, executor: Executor) {
  const machines = pairsOf(classes.length).map(async (places, machine, { length: machineCount }) => {
    const [first, second] = places.map((place) => classes[place]);
    const rows = positionsWhere(data.y.length, (row) => data.y[row] === first || data.y[row] === second);
    const picked = pickTrainingRows(data, rows);
    const pair = { ...picked, y: picked.y.map((label) => (label === first ? 1 : -1)) };
    const threads = threadsFor(machine, machineCount, executor.slots);
    const own = await runMachine(executor, pairTask, { data: pair, options }, threads);
    const coefficients = new Float64Array(data.y.length);
    for (const [place, row] of rows.entries()) coefficients[row] = own.coefficients[place];
    return { ...own, coefficients };
  });
  return Promise.all(machines);
}

export const svm = defineLearner({
  schema,
  title: 'Support vector machine',
  description: 'Finds the widest border between the classes. Slow on many rows.',
  tasks: ['classification', 'regression'],
  needsComplete: true,
  needsScaled: true,
  spreadsFit: true,
  workerTasks: [pairTask, regressorTask, marginsTask],
  defaultSpace: { cost: logRange(0.01, 10) },
  solvableOn(spec, trainingSets) {
    if (typeof spec.nu !== 'number' || trainingSets[0]?.classCount === 0) return spec;
    const limits = trainingSets.map((data) => highestNu(presentClasses(data).totals) || 1);
    return { ...spec, nu: Math.min(Number((NU_HEADROOM * Math.min(...limits)).toPrecision(2)), spec.nu) };
  },
  async fit(given, asked, { executor }): Promise<SvmState> {
    const data = rowsWithinLimit(given, asked);
    const rbfGamma = asked.gamma === 'scale' ? scaledGamma(data.x) : asked.gamma;
    const gamma = asked.kernel === 'linear' ? 0 : rbfGamma;
    const options = { ...asked, gamma };
    if (data.classCount === 0) {
      if (asked.nu) throw new InputError('svm: nu is for classes. For a regression, set cost and epsilon.');
      const machine = await runMachine(executor, regressorTask, { data, options }, executor.slots);
      return { classes: new Int32Array(), gamma, ...packMachines(data.x, [machine]), sigmoids: [] };
    }
    const { classes, totals } = presentClasses(data);
    checkClasses(totals, asked.nu);
    const machines = await fitPairs(data, classes, options, executor);
    return { classes, gamma, ...packMachines(data.x, machines), sigmoids: machines.map(({ sigmoid }) => sigmoid) };
  },
  async outputs({ state, classCount }, x, { executor }) {
    const margins = await marginsOf(state, x, executor);
    if (classCount === 0) return margins;
    return amongAllClasses(coupledProbabilities(state, margins, x.rowCount), state.classes, classCount);
  },
  decide: async ({ state }, x, { executor }) => votedClasses(state, await marginsOf(state, x, executor), x.rowCount),
});
