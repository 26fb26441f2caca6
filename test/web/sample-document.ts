const dates = Array.from({ length: 200 }, (_, i) => new Date(Date.UTC(2020, 0, 1 + i)).toISOString().slice(0, 10));
const wave = dates.map((_, i) => 100 + i / 5 + 8 * Math.sin(i / 9));
const leaf = (condition, prediction, support) => ({
  condition,
  prediction,
  support,
  confidence: 0.8,
  probabilities: prediction ? [0.2, 0.8] : [0.8, 0.2],
  children: [],
});

export const MARKUP = '</script><img src=x>';

/** One block of every kind, with gaps where figures do not exist. */
export const sampleDocument = {
  title: `Learners on ${MARKUP}`,
  lead: 'No learner is clearly ahead.',
  leaks: ['The split is shuffled.'],
  sections: [
    {
      title: 'Scores',
      text: 'On the test years.',
      blocks: [
        { kind: 'text', tone: 'warning', text: ['One caution.', 'Another.'] },
        {
          kind: 'table',
          title: 'Ranking',
          columns: [{ title: 'Learner' }, { title: 'Rank IC', format: 'threePlaces' }],
          rows: [
            ['svm', null],
            [MARKUP, { estimate: 0.02, low: -0.01, high: 0.05 }],
            ['forest', { value: 0.03, tone: 'good' }],
          ],
        },
        {
          kind: 'bars',
          title: 'Skill',
          half: true,
          horizontal: true,
          labels: ['gradient boosting, tuned at length', 'forest', 'svm'],
          series: [{ name: 'Skill', values: [{ estimate: 0.05, low: 0.03, high: 0.07 }, -0.02, null] }],
          reference: { value: 0.01, label: 'Baseline' },
        },
        { kind: 'lines', title: 'Equity', half: true, series: [{ name: 'Forest', x: dates, y: wave.with(50, null) }] },
        {
          kind: 'scatter',
          title: 'Trials',
          half: true,
          x: { title: 'Trees', log: true },
          series: [{ name: 'Trials', x: [10, 50, 100, 800], y: [0.1, 0.3, 0.2, null] }],
        },
        { kind: 'histogram', title: 'Spread', half: true, values: wave, reference: { value: 120, label: 'Ours' } },
        { kind: 'lines', title: 'Nothing', half: true, series: [] },
        {
          kind: 'confusion',
          title: 'Calls',
          half: true,
          classes: ['down', 'up'],
          counts: [
            [30, 10],
            [0, 0],
          ],
        },
      ],
    },
    {
      title: 'Rules',
      blocks: [
        {
          kind: 'prices',
          title: 'Calls on the index',
          dates,
          close: wave,
          signals: wave.map((_, i) => (i % 7 ? 0 : (i % 3) - 1)),
        },
        {
          kind: 'tree',
          title: 'The tree',
          columns: ['rsi', 'trend'],
          classes: ['down', 'up'],
          categories: { trend: ['falling', 'rising'] },
          root: {
            ...leaf(undefined, 1, 1),
            children: [
              leaf({ column: 0, atMost: 30 }, 1, 0.3),
              {
                ...leaf({ column: 0, above: 30 }, 0, 0.7),
                children: [leaf({ column: 1, equals: 0 }, 0, 0.4), leaf({ column: 1, equals: 1 }, 1, 0.3)],
              },
            ],
          },
        },
        { kind: 'code', title: 'Config', code: 'learner: svm' },
      ],
    },
  ],
};
