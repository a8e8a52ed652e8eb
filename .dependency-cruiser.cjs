/** What each folder of src/ may import, beside itself. Imports point one way, down to `game` and `wire`. */
const below = {
  game: [],
  wire: ['game'],
  link: ['game', 'wire'],
  'link-node': ['wire', 'link'],
  client: ['game', 'wire', 'link', 'link-node'],
  host: ['game', 'wire'],
  store: [],
  supervisor: ['game', 'wire', 'host', 'store'],
  lobby: ['game', 'wire', 'host', 'store', 'supervisor'],
  gateway: ['game', 'wire', 'link', 'link-node', 'host', 'supervisor', 'lobby'],
  cluster: ['game', 'wire', 'host', 'store', 'supervisor', 'lobby'],
  server: ['cluster', 'game', 'wire', 'link-node', 'host', 'store', 'supervisor', 'lobby', 'gateway'],
  testing: ['game', 'wire', 'host', 'gateway', 'server'],
  dev: ['game', 'wire', 'host', 'supervisor', 'gateway', 'server'],
  cli: ['dev', 'game', 'wire', 'client', 'host', 'store', 'supervisor', 'server'],
};

const rule = (name, from, to) => ({ name, severity: 'error', from, to });

module.exports = {
  forbidden: [
    rule('no-cycle', {}, { circular: true }),
    rule('resolves', {}, { couldNotResolve: true }),
    ...Object.entries(below).map(([folder, allowed]) =>
      rule(
        `${folder}-points-down`,
        { path: `^src/${folder}/` },
        { path: '^src/', pathNot: `^src/(${[folder, ...allowed].join('|')})/` },
      ),
    ),
    rule('known-folders', { path: '^src/', pathNot: `^src/(${Object.keys(below).join('|')})/` }, {}),
    rule('safe-in-a-browser', { path: '^(src/(game|wire|link|client)|web)/' }, { dependencyTypes: ['core'] }),
    rule(
      'node-only-in-node',
      { path: '^src/client/', pathNot: 'node\\.ts$' },
      { path: '^src/(link-node/|client/node)' },
    ),
    rule('engine-knows-no-game', { path: '^src/' }, { path: '^(games|examples|web|test)/' }),
    rule(
      'public-api-only',
      { path: '^(games|web|template)/' },
      { path: '^(src|dist)/', pathNot: '^src/((game|client)/index|dev/messages|wire/admin-messages)\\.ts$' },
    ),
    rule(
      'examples-stand-alone',
      { path: '^(examples/[^/]+)/' },
      { path: '^(src|dist|games|web|test|examples)/', pathNot: ['^$1/', '^src/(game|client|server)/index\\.ts$'] },
    ),
    rule('pages-hold-no-rules', { path: '^(games|examples)/[^/]+/page/' }, { path: '/rules\\.ts$', pathNot: '^src/' }),
    rule(
      'no-dev-dependency',
      { pathNot: '^examples/(physics|embedding)/' },
      { dependencyTypes: ['npm-dev'], dependencyTypesNot: ['type-only'], pathNot: '@types/' },
    ),
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    exclude: { path: '\\.test\\.ts$' },
    tsPreCompilationDeps: true,
    tsConfig: { fileName: 'tsconfig.json' },
    enhancedResolveOptions: { exportsFields: ['exports'], conditionNames: ['import', 'node', 'default'] },
  },
};
