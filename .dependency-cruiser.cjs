/** The import directions that docs/architecture.md describes. */

const forbid = (name, from, to) => ({
  name,
  severity: 'error',
  from: { pathNot: '__tests__', ...from },
  to
});

/** Each layer of the core may import only those before it. */
const LAYERS = [
  'text',
  'syntax',
  'semantic',
  'interpreter',
  'pyspark',
  'dependence',
  'lowering',
  'planning',
  'codegen',
  'rules',
  'workspace'
];

module.exports = {
  forbidden: [
    forbid('no-cycles', {}, { circular: true }),
    ...LAYERS.slice(0, -1).map((layer, index) =>
      forbid(
        `${layer}-imports-no-later-layer`,
        { path: `^src/core/${layer}/` },
        { path: `^src/core/(${LAYERS.slice(index + 1).join('|')})/` }
      )
    ),
    forbid(
      'shared-files-import-only-text',
      { path: '^src/core/[^/]+\\.ts$', pathNot: '^src/core/index\\.ts$' },
      { path: `^src/core/(${LAYERS.slice(1).join('|')})/` }
    ),
    forbid(
      'codegen-creates-no-refusal',
      { path: '^src/core/codegen/' },
      { path: '^src/core/messages\\.ts$' }
    ),
    forbid(
      'core-imports-no-host',
      { path: '^src/core/' },
      {
        pathNot: [
          '^src/core/',
          '^src/python/',
          'web-tree-sitter',
          'smol-toml',
          'fastest-levenshtein',
          'node_modules/ignore/',
          '@renovatebot/pep440'
        ]
      }
    ),
    forbid(
      'core-has-one-entry-point',
      { path: '^src/(lab|cli|probe)/' },
      { path: '^src/core/', pathNot: '^src/core/index\\.ts$' }
    ),
    forbid(
      'timing-imports-nothing-else',
      { path: '^src/timing/' },
      { path: ['^src/', '@jupyterlab', '@lumino'], pathNot: '^src/timing/' }
    ),
    forbid(
      'probe-imports-no-front-end',
      { path: '^src/probe/' },
      { path: ['^src/(lab|cli)/', '@jupyterlab', '@lumino'] }
    ),
    forbid('lab-imports-no-cli', { path: '^src/lab/' }, { path: '^src/cli/' }),
    forbid(
      'browser-imports-no-node',
      { path: '^src/(lab|timing|probe)/' },
      { dependencyTypes: ['core'] }
    ),
    forbid(
      'cli-imports-no-lab',
      { path: '^src/cli/' },
      { path: ['^src/(lab|timing|probe)/', '@jupyterlab', '@lumino'] }
    )
  ],
  options: { doNotFollow: { path: 'node_modules' }, tsPreCompilationDeps: true }
};
