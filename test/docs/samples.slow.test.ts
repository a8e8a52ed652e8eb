import { execFile, execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { parse as parseToml } from 'smol-toml';
import { expect, test } from 'vitest';
import { parse as parseYaml } from 'yaml';
import { packagePath } from '../../src/base/package-paths.js';
import { PAGES, samplesOf } from '../support/manual.js';
import { scratchFolder, serverHere } from '../support/process/servers.js';
import { filesOf, SCRIPTS, typeErrors, writeProject } from './sample-project.js';

/** Each of these throws if a block is not well formed. */
const PARSERS = {
  sh: (code: string) => execFileSync('bash', ['-n'], { input: code, stdio: 'pipe' }),
  json: JSON.parse,
  toml: parseToml,
  yaml: parseYaml,
  text() {},
};
/** The tests in test/clients find and compile every block in these languages. */
const OF_CLIENTS = ['csharp', 'gdscript'];
/** Every other block, in its page's order. The test that each comment names runs them. */
const RUN_ELSEWHERE = {
  // test/package/package.slow.test.ts
  'docs/getting-started/browser.md': ['diff', 'diff', 'diff', 'diff', 'diff'],
  // test/operating/systemd.slow.test.ts, test/operating/nginx.slow.test.ts and test/http/caddy-site.ts
  'docs/guides/deploying.md': ['ini', 'nginx', 'caddyfile'],
  // test/store/pgbouncer.slow.test.ts
  'docs/guides/postgresql.md': ['ini'],
  // test/browser/frameworks.test.ts
  'docs/guides/vue-and-svelte.md': ['vue', 'svelte'],
};

const INDEX = 'page/index.html';

const withGamePages = PAGES.filter((page) => samplesOf(page).some(({ file }) => file?.endsWith(INDEX)));
const withSamples = PAGES.filter((page) => samplesOf(page).length);
const withScripts = PAGES.filter((page) => samplesOf(page).some(({ language }) => SCRIPTS.includes(language)));

test.for(withSamples)('each sample of %s is in a language that is checked, and parses', (page) => {
  const samples = samplesOf(page).filter(({ file }) => !file?.endsWith(INDEX));
  for (const { language, code } of samples) expect(() => PARSERS[language]?.(code), code).not.toThrow();
  const checked = [...SCRIPTS, ...Object.keys(PARSERS), ...OF_CLIENTS];
  const others = samples.map(({ language }) => language).filter((language) => !checked.includes(language));
  expect(others).toEqual(RUN_ELSEWHERE[page] ?? []);
});

test.for(withGamePages)("a server builds and serves the game's page in %s", async (page) => {
  const [folder, files] = [scratchFolder(), filesOf(page)];
  writeProject(folder, files);
  const games = [...files.keys()].flatMap((name) => (name.endsWith(INDEX) ? join(folder, name, '../..') : []));
  const { url, log } = await serverHere({ games, demo: false });

  const served = await (await fetch(`${url}/api/games`)).json();
  expect(served).toHaveLength(games.length);
  for (const { id } of served) expect((await fetch(`${url}/games/${id}/main.js`)).status).toBe(200);
  // The server logs the line of a script tag that cannot load.
  expect(log()).not.toContain('index.html');
});

test.for(withScripts)('the samples of %s compile, and their tests pass', async (page) => {
  const [cwd, files] = [scratchFolder(), filesOf(page)];
  writeProject(cwd, files);
  expect(typeErrors(cwd, files).join('\n')).toBe('');

  if (![...files.keys()].some((name) => name.endsWith('.test.ts'))) return;
  const vitest = [packagePath('node_modules/vitest/vitest.mjs'), 'run', '--expect.requireAssertions'];
  await promisify(execFile)(process.execPath, vitest, { cwd }).catch(({ stdout, stderr }) =>
    expect.fail(stdout + stderr),
  );
});
