// The calls that the docs show. It is type-checked against the installed package, and never run.
import * as treecast from 'treecast';
import { decodeModel, rsi } from 'treecast/browser';
import { sma } from 'treecast/indicators';
import { type Model, qda } from 'treecast/learn';
import { type ReturnScores, returnScores } from 'treecast/metrics';

const histories = treecast.simulatePrices({ stocks: 5, bars: 750 });
const market = treecast.buildMarket(histories);
const [stock] = market.stocks;

rsi(stock.close, { period: 7 }) satisfies Float64Array;
treecast.macd([1, 2, null]).signal satisfies Float64Array;
treecast.atr(stock, { period: 20 }) satisfies Float64Array;
// @ts-expect-error A mistyped option is caught.
rsi(stock.close, { length: 7 });

const x = treecast.Matrix.fromRowMajor(new Float32Array(4), 2);
const forest = await treecast.randomForest({ trees: 50, outOfBag: true }).fit(x, [0, 1], { threads: 2 });
forest.state.outOfBag?.score satisfies number | undefined;
treecast.pruningPath(await treecast.decisionTree().fit(x, [true, false]));
forest.explain(x).contributions satisfies Float64Array;
await treecast.calibrated({ learner: treecast.extraTrees() }).fit(x, [1, 0]);
await treecast.voting({ learners: ['qda', { kind: 'svm', cost: 2 }] }).fit(x, [0, 1]);
(await treecast.logisticRegression({ strength: 'auto' }).fit(x, [0, 1])).state.coefficients satisfies Float64Array;
treecast.tuned({ learner: 'decision-tree', method: 'grid', space: { maxDepth: [1, 4] } });
treecast.formatRules(await treecast.c45().fit(x, [0, 1]), { featureNames: ['a', 'b'] }) satisfies string;
treecast.toOnnx(forest, { featureNames: ['a', 'b'] }) satisfies Uint8Array;
await treecast.saveModel('model.treecast', decodeModel(treecast.encodeModel(forest)));
(await (await treecast.loadModel('model.treecast')).predictProbabilities(x)) satisfies Float64Array;
// @ts-expect-error So is a learner's.
treecast.extraTrees({ tree: 5 });

(await qda().fit(x, [0, 1])) satisfies Model;
(await (await qda().fit([[1], [2]], [-1, 1])).predict([[1]])) satisfies Float64Array;
(await (await qda().fit(x, ['up', 'down'])).predict(x)) satisfies ('up' | 'down')[];
(await qda().fit(x, [true, false])).classes satisfies readonly boolean[];
(await (await treecast.loadModel<string>('model.treecast')).predict(x)) satisfies string[];
// @ts-expect-error A learner that may abstain gives null among text.
(await (await treecast.abstaining({ learner: 'qda' }).fit(x, ['up', 'down'])).predict(x)) satisfies string[];
// @ts-expect-error Purging needs a horizon or the labels' ends.
await treecast.crossValidate('qda', x, [0, 1], { dates: [1, 2] });
// @ts-expect-error Each splitter has options of its own.
treecast.walkForward({ dates: [1, 2], horizon: 1 }, { embargo: 5 });
treecast.toRecords(await treecast.runStudy(market))[0].pBuy satisfies number;
treecast.toRecords(await treecast.runStudy(market), 'trades')[0].pnl satisfies number;
treecast.toRecords(treecast.featureTable(market))[0].rsi satisfies number;
treecast.toRecords(treecast.featureTable(market))[0].date satisfies string;
// @ts-expect-error Ranges have no trades.
treecast.toCsv(treecast.forecastRanges(market), 'trades');
returnScores(sma([0.01, -0.02], { period: 1 }), { periodsPerYear: 12 }) satisfies ReturnScores;

const plugins: treecast.Plugins = {
  features: [{ name: 'mine', title: 'mine', warmUp: 0, compute: ({ close }) => close }],
  labels: [{ name: 'up', horizon: 1, classCount: 2, compute: ({ close }) => close.map(Math.sign) }],
  strategies: { half: ({ symbols }) => ({ [symbols[0]]: 0.5 }) },
};
const config: treecast.StudyConfig = { label: { horizon: 5 }, learner: 'qda', trading: { costBps: 5 } };
(await treecast.runStudy(market, config, { plugins })).summary.verdict.size satisfies treecast.Status;
await treecast.runStudy(market, { learner: treecast.extraTrees(), label: { kind: 'custom', name: 'up' } });
await treecast.auditStudy(market, config);
await treecast.runRecipe('nvidia-forest', { histories }, { set: { trees: 20 } });
treecast.featureTable(market, 'paper-24');

const { signals } = treecast.signalsFrom(market, [{ date: '2000-03-01', symbol: 'SIM0001', signal: 'buy' }]);
treecast.backtest(market, signals, { stops: { trailing: 0.1 } }).performance.sharpe satisfies number;
treecast.ordersFor(market, signals, {}, { cash: 10_000, shares: { SIM0001: 40 } }).orders;

await treecast.loadMarket(['prices/', 'AAPL'], { from: '2020-01-01', offline: true });
treecast.buildMarket((await treecast.readPrices('prices/')).histories);
await treecast.parsePrices(new Uint8Array(), 'SAP.csv');
await treecast.inspectPrices('prices/');
await treecast.fetchPrices(['AAPL'], { source: 'tiingo', maxAge: 5 });

const { folder } = await treecast.run({ prices: 'prices/' }, { out: 'run', onProgress: ({ done }) => done });
await treecast.run(await treecast.readStudy('study.yaml'), { signal: AbortSignal.timeout(1000) });
await treecast.signals(folder, { holdings: { cash: 10_000, shares: { SP500: 2 } }, data: { offline: true } });
(await treecast.track(folder)).reading satisfies string;
(await treecast.audit(config)).passed satisfies boolean;
await treecast.backtestFile('prices/', 'calls.csv', { trading: { cash: 1000 } });
await treecast.compare(config, { learners: ['qda'], finalShare: 0.2 });
await treecast.tune(config, { space: { 'label.horizon': [5, 10] }, method: 'grid' });
await treecast.select(config, { methods: ['lasso'] });
await treecast.replicate('nvidia-forest', ['NVDA.csv'], { set: { trees: 20 } });
await treecast.exportOnnx(folder, 'model.onnx');
await forest.predict(x, { executor: await treecast.queueExecutor('redis://localhost', { patienceSeconds: 60 }) });
