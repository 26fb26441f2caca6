// A layer imports only from those before it; docs/architecture.md explains each.
const portable = [
  ...'core metrics market indicators formula dataset learn validation forecast backtest'.split(' '),
  ...'verdict study live search report recipes web'.split(' '),
];
const layers = [...portable, 'io', 'runtime', 'commands', 'server', 'cli'];
const inAny = (names) => `^src/(${names.join('|')})/`;

module.exports = {
  forbidden: [
    ...layers.slice(0, -1).map((layer, i) => ({
      name: `${layer}-imports-only-earlier-layers`,
      severity: 'error',
      from: { path: inAny([layer]) },
      to: { path: inAny(layers.slice(i + 1)) },
    })),
    {
      name: 'portable-layers-run-in-a-browser',
      severity: 'error',
      from: { path: inAny(portable) },
      to: { dependencyTypes: ['core'] },
    },
    {
      name: 'pages-are-only-drawn-in-a-browser',
      severity: 'error',
      from: { path: inAny(['io', 'runtime', 'commands', 'server', 'cli']) },
      to: { path: inAny(['web']) },
    },
    {
      name: 'no-cycles',
      severity: 'error',
      from: {},
      to: { circular: true, viaOnly: { dependencyTypesNot: ['type-only', 'dynamic-import'] } },
    },
    {
      name: 'no-cycles-of-types',
      severity: 'error',
      // Learners and forecasters hold others of their kind, so their types still form circles.
      from: { pathNot: inAny(['learn', 'forecast']) },
      to: { circular: true, viaOnly: { dependencyTypesNot: ['dynamic-import'] } },
    },
    {
      name: 'the-engine-knows-no-strategy',
      severity: 'error',
      from: { path: '^src/backtest/engine/' },
      to: { path: '^src/backtest/', pathNot: '^src/backtest/(engine/|types)' },
    },
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    tsPreCompilationDeps: true,
    tsConfig: { fileName: 'tsconfig.json' },
  },
};
