import { expect, test } from 'vitest';
import { buildMarket, runStudy, simulatePrices } from '../../dist/index.js';

test('an abort stops the folds that are running, which would take minutes', async () => {
  const market = buildMarket(simulatePrices({ stocks: 10, bars: 2600 }));
  const learner = { kind: 'gradient-boosting', rounds: 10_000, learningRate: 0.001 };
  const config = { learner, testFrom: '2008-01-01' };
  const stop = new AbortController();
  const onProgress = ({ stage }) => stage.startsWith('Fitting') && setTimeout(() => stop.abort(), 300);
  await expect(runStudy(market, config, { threads: 2, signal: stop.signal, onProgress })).rejects.toThrow('aborted');
});
