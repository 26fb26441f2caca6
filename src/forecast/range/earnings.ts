// No calendar of earnings is needed: reports show in the bars, and come round every 13 and 52 weeks.

import { clamped, product, quotient } from '../../core/numeric/columns.ts';
import { DAY } from '../../core/time.ts';
import { barLength } from '../../market/calendar.ts';
import type { BarSizes } from './bar-sizes.ts';
import { echoOf } from './echo.ts';
import { runningMean } from './running-mean.ts';

const QUARTER_DAYS = 63;
/** How many trading days a report may come early or late by. */
const SLACK_DAYS = 10;
/** The log odds that a bar held news. */
const NEWS_ODDS = { intercept: -6, volume: 2, range: 1.75, gap: 2 };
/** How much of the belief that this quarter's report is out remains after a day. */
const REPORTED_DECAY = 0.97;
/** The weights of news that is late and of news at no particular date, beside news that is still ahead. */
const OVERDUE_WEIGHT = 0.3;
const UNDATED_WEIGHT = 0.3;

/** What marks a bar as news, beyond what the whole market did. */
export interface NewsEvidence {
  /** The log of volume over its usual level; NaN where there is none. */
  readonly volumeSpike: Float64Array;
  /** The market's range over its recent mean; NaN where there is no market. */
  readonly marketRange: Float64Array;
}

/** The probability that each bar held company news: a logistic function of its volume, range and gap. */
function newsProbabilities({ logRelativeRange, relativeGap }: BarSizes, evidence: NewsEvidence): Float64Array {
  const news = new Float64Array(relativeGap.length);
  let usualSpike = 0;
  for (let bar = 0; bar < news.length; bar++) {
    if (Number.isNaN(relativeGap[bar])) continue;
    const market = evidence.marketRange[bar] || 1;
    const logExcess = logRelativeRange[bar] - Math.log(market);
    const spike = evidence.volumeSpike[bar] - 0.6 * usualSpike;
    if (!Number.isNaN(spike)) usualSpike += (evidence.volumeSpike[bar] - usualSpike) / 10;
    const volume = Math.min(1.6, Number.isNaN(spike) ? 0.7 * logExcess : spike);
    const jump = Math.min(2, relativeGap[bar] / market);
    const odds = NEWS_ODDS.intercept + NEWS_ODDS.volume * volume + NEWS_ODDS.range * logExcess + NEWS_ODDS.gap * jump;
    news[bar] = 1 / (1 + Math.exp(-odds));
  }
  return news;
}

/** The variance that news adds to the mean bar, over the square of today's usual range. */
function newsVariances({ range, surprise }: BarSizes, news: Float64Array, days: number): Float64Array {
  const jumps = clamped(product(news, surprise), 0, 60);
  // A report's size does not follow the mood of the month, so it looms larger in calm times.
  const calm = quotient(runningMean(range, 250 / days), runningMean(range, Math.max(4, 20 / days)));
  return product(runningMean(jumps, 750 / days), product(calm, calm));
}

export interface EarningsInputs {
  /** The share of a quarter's news that fell within the horizon in past quarters. */
  readonly share: Float64Array;
  /** The same, as far as this quarter's report has not yet come. */
  readonly due: Float64Array;
  /** log(1 + the variance that a report is expected to add / that of ordinary bars). */
  readonly variance: Float64Array;
}

/** During the first quarter, and for intraday bars, every date is taken to be as likely as any other. */
export function earningsInputs(
  time: Float64Array,
  sizes: BarSizes,
  evidence: NewsEvidence,
  horizon: number,
): EarningsInputs {
  const { name, lasts } = barLength(time);
  const daysPerBar = Math.max(1, (lasts / DAY) * (5 / 7));
  const quarter = QUARTER_DAYS / daysPerBar;
  const share = new Float64Array(time.length).fill(Math.min(1, horizon / quarter));
  const [due, variance] = [share.slice(), new Float64Array(time.length)];
  if (name === 'intraday') return { share, due, variance };

  const news = newsProbabilities(sizes, evidence);
  const newsRate = runningMean(news, 500 / daysPerBar);
  const newsVariance = newsVariances(sizes, news, daysPerBar);
  const expectedNews = echoOf(time, news, { quarters: 5, years: 4 });
  const slack = Math.ceil(SLACK_DAYS / daysPerBar);
  const window = Math.max(horizon, slack);
  const [past, within, soon, coming] = [-slack, horizon, window, window + 2 * slack].map(expectedNews);
  const decay = REPORTED_DECAY ** daysPerBar;
  for (let bar = 0, reported = 0; bar < time.length; bar++) {
    if (Number.isNaN(past[bar])) continue;
    const perQuarter = newsRate[bar] * quarter + 0.05;
    // News counts as the quarter's report as far as one was expected about now.
    reported = Math.max(decay * reported, news[bar] * Math.min(1, (2 * (past[bar] + soon[bar])) / perQuarter));
    const overdue = OVERDUE_WEIGHT * (1 - reported) * past[bar];
    // The hazard: P(a report in a span | none yet) = its expected news / all that is still to come.
    const hazard = (1 - reported) / (overdue + coming[bar] + UNDATED_WEIGHT * perQuarter);
    const probability = hazard * (within[bar] + (overdue * horizon) / window);
    // Dates that are spread thinly are more likely luck than a timetable.
    const confidence = hazard * (soon[bar] + overdue);
    share[bar] = Math.min(1.5, within[bar] / perQuarter);
    due[bar] = share[bar] * (1 - reported);
    variance[bar] = Math.log(1 + (6 * probability * confidence * newsVariance[bar] * quarter) / horizon);
  }
  return { share, due, variance };
}
