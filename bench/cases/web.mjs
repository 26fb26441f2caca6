import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, rmSync, statSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';
import { run } from '../../dist/index.js';
import { scale, timed, workPath } from '../harness.mjs';
import { simulatedFiles } from '../simulated-files.mjs';

const SIZES = [
  { stocks: 10, years: 5 },
  { stocks: Math.ceil(500 * scale), years: 25 },
];
const CHARTS_TIMED = 9;
const QUIET_FLAGS =
  '--disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update --disable-sync';

/** Only the size of the run matters here, so its learner is the cheapest, and it is kept for the next time. */
async function makeRun({ stocks, years }, out) {
  const prices = simulatedFiles({ stocks, bars: years * 252 });
  await run(
    { prices, features: 'paper-15', learner: { kind: 'extra-trees', trees: 4, maxRows: 2000, minLeaf: 20 } },
    { out },
  );
  rmSync(prices, { recursive: true });
}

/** In the page: seconds from choosing a stock to the frame after its chart is drawn. */
async function timeChart(symbol) {
  const frame = () => new Promise(requestAnimationFrame);
  const start = performance.now();
  location.hash = `#/runs/run/stocks/${symbol}`;
  while (document.querySelector('.ticker')?.textContent !== symbol || !document.querySelector('canvas')) await frame();
  await frame();
  return (performance.now() - start) / 1000;
}

async function* timePages({ stocks, years }) {
  const workspace = workPath(`web-${stocks}`);
  if (!existsSync(workspace)) await makeRun({ stocks, years }, join(workspace, 'run'));
  const executablePath = process.env.PATH.split(delimiter)
    .map((folder) => join(folder, 'chromium'))
    .find(existsSync);
  const browser = await chromium.launch({ executablePath, args: QUIET_FLAGS.split(' ') });
  const server = spawn(process.execPath, [
    join(import.meta.dirname, '../../dist/cli.js'),
    'serve',
    '--port',
    '0',
    '--workspace',
    workspace,
  ]);
  try {
    const [url] = /http\S+/.exec((await once(server.stdout, 'data'))[0]);
    const page = await browser.newPage();
    const opened = async (address) =>
      (await timed(() => page.goto(address).then(() => page.waitForSelector('#signals .symbol')))).seconds;
    const size = `${stocks} stocks over ${years} years`;
    yield {
      work: `Web app: opening results, ${size}`,
      ours: await opened(`${url}#/runs/run`),
      check: 'a new server; the limit is 2 s',
    };

    const times = [];
    for (const symbol of (await page.locator('#signals .symbol').allInnerTexts()).slice(0, CHARTS_TIMED + 1))
      times.push(await page.evaluate(timeChart, symbol));
    const others = times.slice(1).sort((a, b) => a - b);
    const check = `the median; the slowest took ${others.at(-1).toFixed(3)} s; the limit is 0.2 s`;
    yield { work: `Web app: another stock's chart, ${size}`, ours: others[others.length >> 1], check };

    const report = join(workspace, 'run/report.html');
    yield {
      work: `Opening report.html, ${size}`,
      ours: await opened(`file://${report}`),
      check: `${(statSync(report).size / 1e6).toFixed(1)} MB`,
    };
  } finally {
    server.kill();
    await browser.close();
  }
}

export default async function* web() {
  for (const size of SIZES) yield* timePages(size);
}
