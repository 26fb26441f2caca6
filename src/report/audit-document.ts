import { twoPlaces } from '../core/format.ts';
import type { Audit } from '../study/audit/audit-study.ts';
import { HISTORY_LENGTHS, priceLevelWords } from '../study/audit/feature-habits.ts';
import { changeWords } from '../study/audit/look-ahead.ts';
import { exists } from './cells.ts';
import type { Block, Cell, Document, Section } from './document.ts';

/** A shift smaller than this share of a deviation would hardly move a forecast. */
const SLIGHT_SHIFT = 0.05;

function lookAheadSection({ changes, replayedDates, implausible, priceLevels }: Audit): Section {
  const faults = [
    ...changes.map(changeWords),
    ...implausible.map(
      ({ feature, correlation }) =>
        `The feature "${feature}" has a correlation of ${twoPlaces(correlation)} with the next bar's return, far past what prices allow. Check when its data became known: a later exchange's close counts from the next bar.`,
    ),
  ];
  const replays =
    replayedDates.length > 0
      ? ` Forecasts and orders were replayed with other prices after ${replayedDates.join(', ')}.`
      : ' The history is too short to fit a fold, so forecasts and orders were not checked.';
  return {
    title: 'Look-ahead',
    text: `Features and labels were recomputed with the future replaced, and with it removed, at many dates.${replays}`,
    blocks: [
      faults.length > 0
        ? { kind: 'text', tone: 'bad', text: faults }
        : { kind: 'text', tone: 'good', text: 'Nothing changed.' },
      ...(priceLevels.length > 0
        ? [{ kind: 'text', tone: 'warning', text: priceLevelWords(priceLevels) } as const]
        : []),
    ],
  };
}

function historySection({ history }: Audit): Section {
  const sensitive = history.filter(({ shifts }) => shifts.some((shift) => shift > SLIGHT_SHIFT));
  const cell = (shift: number): Cell =>
    shift === Infinity ? 'missing' : { value: shift, tone: shift > SLIGHT_SHIFT ? 'warning' : 'muted' };
  const table: Block = {
    kind: 'table',
    columns: [
      { title: 'Feature' },
      ...HISTORY_LENGTHS.map((bars) => ({ title: `Last ${bars} bars`, format: 'twoPlaces' as const })),
    ],
    rows: sensitive.map(({ feature, shifts }) => [feature, ...shifts.map(cell)]),
  };
  return {
    title: 'Dependence on the history loaded',
    text: `${sensitive.length} of ${history.length} features change today when fewer bars are loaded. The figures are the largest shift of any stock, in deviations of the feature. For live signals, load enough bars to bring them near zero.`,
    blocks: sensitive.length > 0 ? [table] : [],
  };
}

function shuffleSection({ shuffle: { asStudied, shuffled } }: Audit): Section {
  const scores = [
    ['Log-loss skill', 'logLossSkill', 'threePlaces'],
    ['Balanced accuracy', 'balancedAccuracy', 'percent'],
    ['Rank IC', 'rankIc', 'threePlaces'],
  ] as const;
  const rows = scores
    .filter(([, key]) => exists(shuffled[key]))
    .map(([title, key, format]) => {
      const values = [asStudied[key], shuffled[key], shuffled[key] - asStudied[key]];
      return [title, ...values.map((value) => ({ value, format }))];
    });
  const figures = ['As studied', 'Shuffled', 'Inflation'].map((title) => ({ title, format: 'threePlaces' as const }));
  return {
    title: 'What a shuffled split would claim',
    text: "The same rows, forecast by this study's folds and by a model trained on rows drawn at random from all years. The shuffled figures leak the future.",
    blocks: [{ kind: 'table', columns: [{ title: 'Score' }, ...figures], rows }],
  };
}

export function auditDocument(audit: Audit): Document {
  return {
    title: 'Audit',
    lead: audit.passed
      ? 'Passed: no sign that this study uses the future.'
      : 'Failed: this study uses information that a trader would not have had.',
    leaks: audit.leaks,
    sections: [lookAheadSection(audit), historySection(audit), shuffleSection(audit)],
  };
}
