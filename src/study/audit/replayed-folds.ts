import type { Order } from '../../backtest/types.ts';
import { formatTime, parseIsoTime } from '../../core/time.ts';
import { type Predictions, type PredictOptions, predictFolds } from '../../forecast/predictions.ts';
import { closingHours } from '../../market/exchanges.ts';
import { type PreparedStudy, prepareUnchecked } from '../prepare.ts';
import { type StudyOptions, tradeSignals } from '../run-study.ts';
import { withOtherFuture } from './altered-markets.ts';
import { type Change, differs } from './look-ahead.ts';

/** Which fold is replayed, and how far into its test the future is replaced. Its first day is the one that a bad purge reaches. */
const REPLAYS = [
  { fold: 0, day: 0.5 },
  { fold: 0.5, day: 0 },
  { fold: 0.999, day: 0.2 },
];

type Options = PredictOptions & Pick<StudyOptions, 'plugins' | 'index'>;

async function replay({ study, dataset, folds }: PreparedStudy, index: number, options: Options) {
  const predictions = await predictFolds(dataset, [folds[index]], study, {
    ...options,
    onProgress: undefined,
    keepsModel: false,
  });
  return { predictions, orders: tradeSignals(dataset.market, study, predictions, options).orders };
}

function firstChangedForecast(a: Predictions, b: Predictions, lastDay: number): number {
  const width = a.outputs.length / a.row.length;
  const outputsDiffer = (i: number) =>
    a.outputs.subarray(i * width, (i + 1) * width).some((value, k) => differs(value, b.outputs[i * width + k]));
  return a.row.findIndex(
    (row, i) =>
      a.day[i] <= lastDay &&
      (row !== b.row[i] || a.signal[i] !== b.signal[i] || differs(a.score[i], b.score[i]) || outputsDiffer(i)),
  );
}

function firstChangedOrder(a: readonly Order[], b: readonly Order[], lastTime: number): Order | undefined {
  const [before, after] = [a, b].map((orders) => orders.filter(({ date }) => parseIsoTime(date) <= lastTime));
  const [longer, shorter] = before.length >= after.length ? [before, after] : [after, before];
  return longer.find((order, i) => JSON.stringify(order) !== JSON.stringify(shorter[i]));
}

async function changesInFold(prepared: PreparedStudy, index: number, share: number, options: Options) {
  const { market, day: dayOf } = prepared.dataset;
  const test = prepared.folds[index].test();
  const day = dayOf[test[Math.floor(share * test.length)]];
  const other = withOtherFuture(market, { day, hour: Math.max(...closingHours(market)) });
  const [before, after] = await Promise.all(
    [prepared, prepareUnchecked(other, prepared.study, options.plugins)].map((one) => replay(one, index, options)),
  );
  const cutAfter = formatTime(market.calendar[day]);
  const changes: Change[] = [];
  const row = firstChangedForecast(before.predictions, after.predictions, day);
  if (row >= 0) {
    const { symbol } = market.stocks[before.predictions.stock[row]];
    const date = formatTime(market.calendar[before.predictions.day[row]]);
    changes.push({ what: 'forecast', name: prepared.study.learner.kind, symbol, date, cutAfter });
  }
  const order = firstChangedOrder(before.orders, after.orders, market.calendar[day]);
  const name = prepared.study.customStrategy ?? prepared.study.trading.strategy.kind;
  if (order) changes.push({ what: 'order', name, symbol: order.symbol, date: order.date, cutAfter });
  return { cutAfter, changes };
}

/** Refits and trades a few folds with another future, and names the first forecast and order of each that change. */
export async function replayFolds(
  prepared: PreparedStudy,
  options: Options,
): Promise<{ dates: string[]; changes: Change[] }> {
  const tested = [...prepared.folds.keys()].filter((index) => prepared.folds[index].test().length > 0);
  const replays = [];
  for (const [done, { fold, day }] of REPLAYS.entries()) {
    options.onProgress?.({ stage: 'Replacing the future', done, total: REPLAYS.length });
    if (tested.length > 0)
      replays.push(await changesInFold(prepared, tested[Math.floor(fold * tested.length)], day, options));
  }
  return { dates: replays.map(({ cutAfter }) => cutAfter), changes: replays.flatMap(({ changes }) => changes) };
}
