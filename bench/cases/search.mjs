// The paper's subset search, as `treecast select` runs it (storing each trial), against scikit-learn on the same rows
// and subsets.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { select } from '../../dist/index.js';
import { runPeer, scale, sharedPath, threads, workPath } from '../harness.mjs';
import { writeTable } from '../tables.mjs';

const ROWS = 10_000;
const PAPER_MODELS = 14_198_086;
const STAGE = 'Selecting by subsets';
const trials = Math.max(4, Math.round(20 * threads * scale));
const study = { prices: sharedPath('market/us'), features: 'paper-24', learner: 'extra-trees' };

/** Seconds for the subsets alone: the search is stopped once they are done. */
async function timeSubsets(folder, compute) {
  const stop = new AbortController();
  const times = [];
  function onProgress({ stage, done, total }) {
    if (stage === STAGE) times.push(performance.now());
    if (stage === STAGE && done === total) stop.abort();
  }
  const options = { methods: ['subsets'], metric: 'accuracy', rows: ROWS, trials, out: join(folder, 'out') };
  await select(study, { ...options, ...compute, onProgress, signal: stop.signal }).catch((error) => {
    if (!stop.signal.aborted) throw error;
  });
  return (times.at(-1) - times[0]) / 1000;
}

/** Saves for the peer what the search would send to its workers, and scores the first subset. */
async function recordInputs(folder) {
  const jobs = [];
  const run = async (task, input) => {
    jobs.push({ task, input });
    return { score: 0, returns: new Float32Array() };
  };
  await timeSubsets(join(folder, 'recorded'), { executor: { slots: 1, sharesMemory: true, run } });
  const [{ task, input }] = jobs;
  const cellsOf = ({ x, y }) => ({ x: x.values, y });
  writeTable(folder, { train: cellsOf(input.split.train), test: cellsOf(input.split.validation) });
  writeFileSync(join(folder, 'subsets.json'), JSON.stringify(jobs.slice(0, trials).map((job) => job.input.columns)));
  const inline = { slots: 1, sharesMemory: true, run: async (part, given) => part.run(given, inline) };
  return (await inline.run(task, input)).score;
}

export default async function* () {
  const folder = mkdtempSync(workPath('search-'));
  const accuracy = await recordInputs(folder);
  // As for the peer, starting the workers is not timed.
  await timeSubsets(join(folder, 'warm-up'), { threads, trials: 2 * threads });
  const seconds = await timeSubsets(folder, { threads });
  const peer = runPeer('search.py', [folder, threads]);
  rmSync(folder, { recursive: true });
  const rate = trials / seconds;
  const days = [1, 10, 100].map((machines) => (PAPER_MODELS / rate / machines / 86_400).toFixed(1));
  yield {
    work: `Subset search, a model of 100 Extra Trees on ${ROWS} rows`,
    ours: seconds / trials,
    peer: 'scikit-learn',
    theirs: peer.seconds / trials,
    check:
      `${rate.toFixed(1)} models a second, so 14.2 million take ${days.join(', ')} days on 1, 10, 100 machines; ` +
      `first subset's accuracy ${accuracy.toFixed(3)} against ${peer.accuracy.toFixed(3)}`,
  };
}
