import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

const source = (path) => fileURLToPath(new URL(`src/${path}/index.ts`, import.meta.url));

/** `npm test` runs the quick tests: all that are in no other project. */
const PROJECTS = {
  slow: ['{src,games,examples,web,test}/**/*.slow.test.ts'],
  browser: ['test/browser/**/*.test.ts'],
  cluster: ['test/cluster/**/*.test.ts'],
  smoke: ['test/smoke/**/*.test.ts'],
};
const quick = {
  name: 'quick',
  include: ['{src,games,examples,web,test}/**/*.test.ts'],
  exclude: ['**/node_modules/**', ...Object.values(PROJECTS).flat()],
};
const others = Object.entries(PROJECTS).map(([name, include]) => ({ name, include }));

export default defineConfig({
  resolve: {
    alias: [
      { find: /^tickwell$/, replacement: source('game') },
      { find: /^tickwell\/(client|server|testing)$/, replacement: source('$1') },
    ],
  },
  test: {
    projects: [quick, ...others].map((test) => ({ extends: true, test })),
    setupFiles: ['test/support/stall-watch.ts'],
    // These only end a test that hangs. No test measures speed.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    expect: { requireAssertions: true },
    // Servers that tests start write to a pipe, and most tests read their log as a person would.
    // A busy machine must not make them refuse players.
    env: { TICKWELL_LOG_FORMAT: 'text', TICKWELL_SHED_LOAD: 'false' },
    maxWorkers: 2,
  },
});
