import { extraTrees, Matrix } from 'treecast/learn';

let threads = 'no threads';
process.on('worker', () => {
  threads = 'threads';
});

const rows = Array.from({ length: 20_000 }, (_, i) => [Math.sin(i), Math.cos(3 * i)]);
const classes = rows.map(([first]) => Number(first > 0));
const model = await extraTrees({ trees: 8 }).fit(Matrix.fromRows(rows), classes, { threads: 2 });
const [predicted] = await model.predict(Matrix.fromRows([[0.9, 0]]));
console.log(`${predicted} on ${threads}`);
