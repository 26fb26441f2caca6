// A learner that is only a definition and a line in the registry.
import { expect, test, vi } from 'vitest';
import * as z from 'zod';
import { Matrix } from '../../src/core/numeric/matrix.ts';
import { onFilledColumns } from '../../src/forecast/filled-columns.ts';
import { anyLearnerSchema, completeSpec, defaultSpace, modelBytes } from '../../src/learn/engine.ts';
import { learnerFunctions } from '../../src/learn/learner.ts';
import { describeTree, learner, modelRules, toOnnx } from '../../src/learn/public.ts';

vi.mock('../../src/learn/registry.ts', async (importOriginal) => {
  const z = await import('zod');
  const { defineLearner, learnerSchema } = await import('../../src/learn/definition.ts');
  const { columnsOf } = await import('../../src/learn/onnx/graph.ts');
  const { Matrix } = await import('../../src/core/numeric/matrix.ts');
  const oneColumn = defineLearner({
    schema: learnerSchema('one-column', { column: z.int().default(1) }),
    title: 'One column',
    description: 'Repeats a column.',
    tasks: ['regression'],
    defaultSpace: { column: [0, 1, 2] },
    modelBytes: (_, rowCount) => 2 * rowCount,
    namedColumns: ({ column }) => [column],
    fit: (_, { column }) => ({ column }),
    outputs: ({ state }, x) => Float64Array.from(Matrix.column(x, state.column)),
    importances: ({ state, columnCount }) => new Float64Array(columnCount).with(state.column, 1),
    toOnnx: (graph, { state }, x) => graph.likeliest(columnsOf(graph, x, [state.column])),
    outline: ({ state: { column } }) => [
      { weight: 2, totals: [4], children: [1] },
      { weight: 2, totals: [4], children: [], condition: { column, above: 0 } },
    ],
  });
  return { ...(await importOriginal()), oneColumn };
});

const x = Matrix.fromRows(Array.from({ length: 20 }, (_, row) => [1, -row, row]));
const y = Array.from({ length: 20 }, (_, row) => row);

test('it has a function, and a description in the schema that the web app and the reference read', () => {
  expect(learnerFunctions.oneColumn({ column: 2 })).toEqual({ kind: 'one-column', column: 2 });
  expect(JSON.stringify(z.toJSONSchema(anyLearnerSchema, { io: 'input' }))).toContain('Repeats a column.');
});

test('it is tuned over its default space', async () => {
  const spec = completeSpec({ kind: 'voting', learners: ['one-column'] });
  expect(defaultSpace(spec)).toEqual({ 'learners.0.column': [0, 1, 2] });
  const model = await learner({ kind: 'tuned', method: 'grid', learner: 'one-column' }).fit(x, y);
  expect(model.state.settings).toEqual({ column: 2 });
});

test('its memory is counted through wrappers', () => {
  const sampled = { kind: 'sampled', maxRows: 100, learner: 'one-column' };
  expect(modelBytes(completeSpec({ kind: 'random-subspace', members: 3, learner: sampled }), 1000)).toBe(600);
});

test('a study keeps the empty columns up to the one that it names', () => {
  const patchy = Matrix.fromRows([[NaN, 1, NaN, 1]]);
  expect(onFilledColumns(completeSpec({ kind: 'one-column' }), patchy).columns).toEqual([0, 1, 3]);
});

test('its importances, tree, rules and ONNX form pass through a wrapper', async () => {
  const model = await learner({ kind: 'selected', columns: [0, 2], learner: 'one-column' }).fit(x, y);
  expect([...model.importances()]).toEqual([0, 0, 1]);
  expect(describeTree(model).children[0].condition).toEqual({ column: 2, above: 0 });
  expect(modelRules(model)).toMatchObject([{ conditions: [{ column: 2, above: 0 }], prediction: 2 }]);
  expect(new TextDecoder().decode(toOnnx(model))).toContain('Gather_1');
});
