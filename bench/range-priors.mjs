// Rewrites the range model's prior from real prices up to 2017. Build first, and format the result.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from 'tsdown';
import { buildMarket, loadMarket } from '../dist/index.js';
import { sharedPath } from './harness.mjs';

// The package does not export the parts of the model, so they are built apart.
const PARTS = ['features', 'fit', 'inputs'];
const outDir = join(import.meta.dirname, '../node_modules/.cache/range-priors');
const entry = PARTS.map((name) => join(import.meta.dirname, `../src/forecast/range/${name}.ts`));
await build({ config: false, entry, outDir, dts: false, fixedExtension: true, logLevel: 'error' });
const [{ RANGE_FEATURES }, { fitRange }, { rangeInputs }] = await Promise.all(
  PARTS.map((name) => import(pathToFileURL(join(outDir, `${name}.mjs`)))),
);

const END = Date.parse(process.argv[2] ?? '2018-01-01');
const WEEK = 7 * 86_400_000;
const FIRST_MONDAY = Date.parse('1970-01-05');
const WARM_UP = 20;
const columns = [
  ...[1, 10, 60].map((horizon) => ({ bars: 'daily', horizon })),
  ...[1, 4, 13].map((horizon) => ({ bars: 'weekly', horizon })),
];

const startOfBar = { daily: (time) => time, weekly: (time) => time - ((time - FIRST_MONDAY) % WEEK) };
const combine = {
  open: (values) => values[0],
  high: (values) => Math.max(...values),
  low: (values) => Math.min(...values),
  close: (values) => values.at(-1),
  volume: (values) => values.reduce((total, value) => total + value),
};

function historyOf(stock, startOf) {
  const time = stock.time.filter((at) => at < END).map(startOf);
  const starts = [...time.keys()].filter((bar) => time[bar] !== time[bar - 1]);
  const prices = Object.entries(combine).map(([name, combined]) => [
    name,
    Float64Array.from(starts, (start, i) => combined(stock[name].subarray(start, starts[i + 1] ?? time.length))),
  ]);
  return { symbol: stock.symbol, time: Float64Array.from(starts, (bar) => time[bar]), ...Object.fromEntries(prices) };
}

function fitToAll(market, horizon) {
  const stock = Int32Array.from(market.stocks.flatMap(({ time }, i) => Array.from(time, () => i).slice(WARM_UP)));
  const bar = Int32Array.from(market.stocks.flatMap(({ time }) => [...time.keys()].slice(WARM_UP)));
  const zeros = new Float64Array(RANGE_FEATURES.length);
  const inputs = rangeInputs(market, horizon);
  const { quantiles } = fitRange(inputs, { stock, bar, rows: new Int32Array() });
  const options = {
    maxRows: 300_000,
    shrinkage: 0.05,
    prior: { varianceWeights: zeros, scaleWeights: zeros, quantiles },
  };
  return fitRange(inputs, { stock, bar, rows: stock.map((_, row) => row) }, options);
}

const fits = columns.map(() => []);
for (const folder of ['market/us', 'market/small']) {
  const { stocks } = await loadMarket([sharedPath(folder)]);
  for (const [bars, startOf] of Object.entries(startOfBar)) {
    const market = buildMarket(stocks.map((stock) => historyOf(stock, startOf)).filter(({ time }) => time.length > 60));
    for (const [i, column] of columns.entries())
      if (column.bars === bars) fits[i].push(fitToAll(market, column.horizon));
  }
}

const row = (part, i) => fits.map(([large, small]) => Number(((large[part][i] + small[part][i]) / 2).toFixed(2)));
const weights = (part) => RANGE_FEATURES.map((name, i) => `${name}: ${JSON.stringify(row(part, i))},\n`).join('');
writeFileSync(
  join(import.meta.dirname, '../src/forecast/range/prior-table.ts'),
  `// Written by bench/range-priors.mjs; docs/ranges.md gives the method. Each row has a figure for each column.
export const PRIOR_TABLE = {
  columns: ${JSON.stringify(columns)},
  variance: {\n${weights('varianceWeights')}},
  scale: {\n${weights('scaleWeights')}},
  quantiles: ${JSON.stringify(Array.from(fits[0][0].quantiles, (_, i) => row('quantiles', i)))},
};\n`,
);
