import { readdirSync } from 'node:fs';
import { featureTable, loadMarket } from '../../dist/index.js';
import { runPeer, scale, sharedPath, timed } from '../harness.mjs';

function agreement({ names, values, rowOfBar }, peerRows) {
  const agreeing = rowOfBar.flatMap((rows, stock) =>
    names.filter((name, column) => {
      const [ours, theirs] = [values[rows.at(-1) * names.length + column], peerRows[stock][name]];
      return theirs === null ? Number.isNaN(ours) : Math.abs(ours - theirs) <= 1e-4 * Math.max(1, Math.abs(theirs));
    }),
  );
  return `${agreeing.length} of ${rowOfBar.length * names.length} last values agree`;
}

export default async function* () {
  const names = readdirSync(sharedPath('market/us'));
  const files = names.slice(0, Math.ceil(names.length * scale)).map((name) => sharedPath('market/us', name));
  // The peer script reads from 1995 on.
  const market = await loadMarket(files, { from: '1995-01-01' });
  const peer = runPeer(
    'alpha158.py',
    market.stocks.map(({ symbol }) => sharedPath('market/us', `${symbol}.csv`)),
  );
  const { seconds, value } = await timed(() => featureTable(market, 'alpha158'));
  yield {
    work: `Alpha158 as one table, ${value.day.length.toLocaleString('en-US')} bars, one thread`,
    ours: seconds,
    peer: 'pandas',
    theirs: peer.seconds,
    check: agreement(value, peer.last),
  };
}
