// npm run bench [-- NAME...]: runs the files of bench/cases and prints a Markdown table.
// A case's default export yields rows of { work, ours, peer, theirs, unit = 's', check }; smaller is better.
// A row that sums others up has a `ratio` in place of the figures.
import { readdirSync } from 'node:fs';
import { cpus } from 'node:os';
import { join } from 'node:path';
import { threads } from './harness.mjs';

const wanted = process.argv.slice(2);
const files = readdirSync(join(import.meta.dirname, 'cases'));
const cases = files.filter((file) => wanted.length === 0 || wanted.includes(file.replace('.mjs', '')));
if (cases.length === 0) throw new Error(`No such case. Choose from: ${files.join(', ').replaceAll('.mjs', '')}`);

const figure = (value, unit) => `${Number(value.toPrecision(3))} ${unit}`;

console.log(`${cpus()[0].model}, ${threads} threads, Node ${process.versions.node}\n`);
console.log('| Work | treecast | Peer | Ratio | Check |\n|---|---|---|---|---|');
for (const file of cases) {
  const { default: rows } = await import(`./cases/${file}`);
  for await (const { work, ours, peer, theirs, ratio = theirs / ours, unit = 's', check = '' } of rows()) {
    const cells = [work, ours && figure(ours, unit), peer && `${peer} ${figure(theirs, unit)}`];
    console.log(`| ${[...cells, ratio ? `${ratio.toFixed(2)}×` : '', check].join(' | ')} |`);
  }
}
