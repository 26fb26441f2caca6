import { mkdirSync, readdirSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { readPrices } from '../../dist/index.js';
import { runPeer, scale, sharedPath, timed, workPath } from '../harness.mjs';

/** A folder that holds each stock of market/us so many times, under new names. */
function folderOfCopies(copies) {
  const source = sharedPath('market/us');
  const names = readdirSync(source);
  const folder = workPath(`reading-${copies}`);
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder);
  for (const name of names.slice(0, Math.ceil(names.length * scale))) {
    for (let copy = 0; copy < copies; copy++) symlinkSync(join(source, name), join(folder, `${copy}-${name}`));
  }
  return folder;
}

// The first is too small to start a thread for. The second starts one, which the third then finds running.
const sizes = [
  { work: 'Reading market/us', copies: 1, repeats: 3 },
  { work: 'Reading ten times market/us', copies: 10, repeats: 1 },
  { work: 'Reading market/us, threads running', copies: 1, repeats: 3 },
];

export default async function* reading() {
  const timings = [];
  // The peers come after, since an idle thread ends within seconds.
  for (const { work, copies, repeats } of sizes) {
    const folder = folderOfCopies(copies);
    const { seconds, value } = await timed(() => readPrices(folder), repeats);
    const bars = value.histories.reduce((sum, { time }) => sum + time.length, 0);
    timings.push({ work, folder, repeats, seconds, bars });
  }
  for (const { work, folder, repeats, seconds, bars } of timings) {
    for (const [peer, theirs] of Object.entries(runPeer('reading.py', [folder, repeats])))
      yield { work, ours: seconds, peer, theirs: theirs.seconds, check: `${bars} bars of its ${theirs.rows} rows` };
  }
}
