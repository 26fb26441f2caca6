import { type Notice, notice } from '../core/notice.ts';
import { formatTime } from '../core/time.ts';
import { someOf } from '../core/words.ts';
import { warmUpOf } from '../dataset/features/feature-matrix.ts';
import { areDefaultThresholds } from '../dataset/labels.ts';
import { firstCurrentDay } from '../forecast/latest-signals.ts';
import type { Predictions } from '../forecast/predictions.ts';
import type { Market } from '../market/market.ts';
import { MIN_TRAINING } from '../validation/schedule.ts';
import { priceLevelWords } from './audit/feature-habits.ts';
import type { PreparedStudy } from './prepare.ts';

const UNEVEN_DAYS = 10;

/** Files saved on different dates read as a wave of delistings. */
function unevenEnding(market: Market): Notice | false {
  const { stocks, calendar } = market;
  const firstDay = firstCurrentDay(market);
  const later = stocks.filter(({ day }) => day[day.length - 1] > firstDay + UNEVEN_DAYS);
  return (
    later.length > 0 &&
    notice(
      'uneven-ending',
      'medium',
      `The prices of ${someOf(later.map(({ symbol }) => symbol))} run on to ${formatTime(calendar[calendar.length - 1])}, after the others end, and the backtest takes those as delisted. Update them, or end all together with \`data.to\`.`,
    )
  );
}

function fittedThresholds({ folds }: Predictions, { calendar }: Market): Notice | false {
  const last = folds.findLast(({ thresholds }) => thresholds && !areDefaultThresholds(thresholds));
  if (!last?.thresholds) return false;
  const [low, high] = [last.thresholds.sellBelow, last.thresholds.buyAbove].map(
    (move) => `${Number((100 * move).toPrecision(2))}%`,
  );
  const when =
    last === folds.at(-1) ? 'The latest are' : `The last such, until ${formatTime(calendar[last.testDays[1]])}, were`;
  return notice(
    'fitted-thresholds',
    'low',
    `Where moves past the usual thresholds had been rare, a fold took its classes from the median past fall and rise. ${when} below ${low} and above ${high}.`,
  );
}

function holdsOnlySurvivors(market: Market): boolean {
  const { stocks } = market;
  const firstDay = firstCurrentDay(market);
  const lastsToTheEnd = ({ day, member }: Market['stocks'][number]) =>
    day[day.length - 1] >= firstDay && member[member.length - 1] === 1;
  return stocks.length > 1 && stocks.every(lastsToTheEnd);
}

/** What flatters or distorts any test on these prices. */
export function marketCautions(market: Market): Notice[] {
  return [
    unevenEnding(market),
    holdsOnlySurvivors(market) &&
      notice(
        'survivors-only',
        'medium',
        'Every stock here survived to the last day. Those that failed or were dropped are missing, which flatters both buying and holding.',
      ),
  ].filter((caution) => caution !== false);
}

function whyUntested({ study, dataset, folds }: PreparedStudy): string {
  if (folds.length > 0)
    return 'No fold has rows both to learn from and to test. Check validation.window against the horizon, and validation.testSymbols.';
  const isOutsideUniverse = dataset.day.length < MIN_TRAINING.rows && study.data.membership !== undefined;
  if (isOutsideUniverse)
    return 'Hardly any prices fall within the dates of the membership list, so nothing was tested. Check those dates.';
  return `The history is too short to test a forecast: the first fit takes ${MIN_TRAINING.rows} known outcomes over ${MIN_TRAINING.days} bars. Add earlier prices or more stocks.`;
}

/** What a reader of the results should know about the prices, features and label behind them. `levels` names the features that are price levels. */
export function cautionsFor(prepared: PreparedStudy, predictions: Predictions, levels: readonly string[]): Notice[] {
  const { market, features } = prepared.dataset;
  const { label } = prepared.study;
  const warmUp = warmUpOf(features);
  const tooNew = market.stocks.filter(({ day }) => day.length <= warmUp).map(({ symbol }) => symbol);
  return [
    predictions.folds.length === 0 && notice('untested', 'high', whyUntested(prepared)),
    tooNew.length > 0 &&
      notice('too-few-bars', 'low', `No forecast yet for ${someOf(tooNew)}: the features need ${warmUp + 1} bars.`),
    levels.length > 0 && notice('price-levels', 'medium', priceLevelWords(levels)),
    label.kind === 'direction' &&
      label.lookBack > 0 &&
      notice(
        'label-known',
        'high',
        `Most of this label, the move over the past ${label.lookBack} bars, is known in advance. High accuracy on it is no sign of skill.`,
      ),
    fittedThresholds(predictions, market),
    ...marketCautions(market),
  ].filter((caution) => caution !== false);
}
