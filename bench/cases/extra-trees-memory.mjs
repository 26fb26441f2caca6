// At full scale scikit-learn needs about 11 GB and two minutes.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { scores, theirs } from '../race.mjs';
import { paperTable } from '../tables.mjs';

const spec = { kind: 'extra-trees', trees: 200 };

export default async function* () {
  // The peer goes first, so that building the matrix is no part of our process's peak.
  const other = theirs('scikit-learn', spec, paperTable.load());
  const script = join(import.meta.dirname, '../race.mjs');
  const own = JSON.parse(execFileSync(process.execPath, [script, JSON.stringify(spec)]));
  yield {
    work: 'Extra Trees, 200 trees: peak memory of the process',
    ours: own.peak / 1e9,
    peer: 'scikit-learn',
    theirs: other.peak / 1e9,
    unit: 'GB',
    check: scores(own, other),
  };
}
