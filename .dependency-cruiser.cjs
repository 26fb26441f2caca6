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
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    tsPreCompilationDeps: true,
    tsConfig: { fileName: 'tsconfig.json' },
  },
};
