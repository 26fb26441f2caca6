import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { forecastRanges, loadMarket } from '../../dist/index.js';
import { peerEnv, python, sharedPath, timed, workPath } from '../harness.mjs';

const COLUMNS = ['volatility', 'q05', 'q25', 'q50', 'q75', 'q95'];
const PEERS = ['garch', 'har', 'ewma'];

async function writeRanges(prices, path) {
  const market = await loadMarket([prices]);
  const { seconds, value: ranges } = await timed(() => forecastRanges(market, { testFrom: '2012-01-01' }));
  const dates = Array.from(market.calendar, (time) => new Date(time).toISOString().slice(0, 10));
  const lines = Array.from(ranges.day, (day, row) => {
    let line = `${dates[day]},${market.stocks[ranges.stock[row]].symbol}`;
    // Whole numbers are written several times faster than fractions.
    for (const name of COLUMNS) line += `,${Math.round(1e7 * ranges[name][row])}e-7`;
    return line;
  });
  writeFileSync(path, `date,symbol,${COLUMNS}\n${lines.join('\n')}\n`);
  return seconds;
}

function scores(prices, files) {
  const output = execFileSync(process.execPath, [sharedPath('tools/score-ranges.mjs'), prices, ...files], {
    encoding: 'utf8',
  });
  return output
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
}

/** Each side reads the price files and writes its ranges. The peer takes about a minute for each market. */
export default async function* () {
  for (const name of ['us', 'small']) {
    const [prices, out] = [sharedPath('market', name), workPath(`ranges-${name}`)];
    const files = ['ours', ...PEERS].map((model) => join(out, `${model}.csv`));
    mkdirSync(out, { recursive: true });
    const ours = await timed(() => writeRanges(prices, files[0]));
    const peer = python('arch');
    const theirs = await timed(() =>
      execFileSync(peer, [sharedPath('peers/garch_ranges.py'), prices, '2012', out], { env: peerEnv }),
    );
    const [own, ...peers] = scores(prices, files);
    yield {
      work: `Ranges on market/${name} from 2012`,
      ours: ours.seconds,
      peer: 'GJR-GARCH, HAR and EWMA',
      theirs: theirs.seconds,
      check:
        `${ours.value.toFixed(2)} s without the files; QLIKE ${own.qlike}, theirs ${peers.map(({ qlike }) => qlike).join(', ')}; ` +
        `the 90% range held ${own.coverage90} (${own.coverageWhenNarrow} narrow, ${own.coverageWhenWide} wide)`,
    };
  }
}
