import { readFileSync } from 'node:fs';
import { defineConfig, type UserConfig } from 'tsdown';

const licence = (path: string) => readFileSync(`node_modules/${path}`, 'utf8').replaceAll('\r', '');

// A report travels alone, so the notices of what it bundles travel inside it.
const notices = `/*!
TradingView Lightweight Charts™. Copyright (c) TradingView, Inc. https://www.tradingview.com/
Licensed under the Apache License 2.0: https://www.apache.org/licenses/LICENSE-2.0
It includes parts of tslib, Copyright (c) Microsoft Corporation, under the BSD Zero Clause License.

fancy-canvas, Copyright (c) TradingView, Inc., and Preact are each under this licence:
${licence('preact/LICENSE')}
d3-scale and its parts (d3-array, d3-color, d3-format, d3-interpolate, d3-time, d3-time-format and internmap):
${licence('d3-scale/LICENSE')}
The web app also includes fastest-levenshtein:
${licence('fastest-levenshtein/LICENSE.md')}
and jsep:
${licence('jsep/LICENSE')}*/`;

/** Tells a user's bundler that an indicator which nobody imports can be dropped. */
const pureIndicators = {
  name: 'pure-indicators',
  renderChunk: (code: string) =>
    code.replace(
      /= ((?:seriesIndicator|barsIndicator|weightedAverage|neverInlined|formatter)\()/g,
      '= /* @__PURE__ */ $1',
    ),
};

const page = (name: string, entry: string): UserConfig => ({
  entry: { [name]: entry },
  outDir: 'dist/web',
  platform: 'browser',
  target: 'es2023',
  format: 'iife',
  minify: true,
  dts: false,
  deps: {
    alwaysBundle: /./,
    onlyBundle: ['preact', 'lightweight-charts', 'fancy-canvas', 'fastest-levenshtein', 'jsep', /^d3-/, 'internmap'],
  },
  outputOptions: { entryFileNames: '[name].js', postBanner: notices },
});

export default defineConfig([
  {
    entry: {
      index: 'src/index.ts',
      browser: 'src/browser.ts',
      learn: 'src/learn.ts',
      indicators: 'src/indicators/public.ts',
      metrics: 'src/metrics/public.ts',
      threads: 'src/runtime/threads.ts',
      'no-threads': 'src/core/no-threads.ts',
      cli: 'src/cli/main.ts',
      worker: 'src/runtime/worker.ts',
      job: 'src/server/job-process.ts',
    },
    // For 'node', the bundler imports node:module into a chunk that browsers share.
    platform: 'neutral',
    // Only the matrix product is taken from numpy-ts: loading all its modules would take 0.2 s on each thread.
    deps: { neverBundle: [/^node:/, '#threads'], onlyBundle: ['numpy-ts'] },
    plugins: [pureIndicators],
    // In a chunk of their own, the indicators bring no schema or learner into a user's bundle. A group takes in
    // what it imports, so InputError, which --help loads, is set apart first.
    outputOptions: {
      codeSplitting: {
        groups: [
          { name: 'input-error', test: /input-error\.ts$/ },
          { name: 'indicators', test: /src.indicators..*(?<!\.d)\.ts$/ },
        ],
      },
    },
    dts: !process.env.SKIP_TYPES,
    copy: [
      { from: 'node_modules/vega-datasets/data/sp500-2000.csv', to: 'dist/demo', rename: 'SP500.csv' },
      { from: 'node_modules/numpy-ts/LICENSE', to: 'dist', rename: 'numpy-ts.LICENSE' },
      { from: 'src/web/styles/*.css', to: 'dist/web' },
      { from: 'node_modules/lightweight-charts/LICENSE', to: 'dist/web', rename: 'lightweight-charts.LICENSE' },
    ],
  },
  page('report', 'src/web/report/main.tsx'),
  page('app', 'src/web/app/main.tsx'),
]);
