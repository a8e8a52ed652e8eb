import { execFile, execFileSync } from 'node:child_process';
import { promisify } from 'node:util';
import { parse as parseToml } from 'smol-toml';
import { expect, test } from 'vitest';
import { parse as parseYaml } from 'yaml';
import { packagePath } from '../../src/base/package-paths.js';
import { PAGES, samplesOf } from '../support/manual.js';
import { scratchFolder } from '../support/process/servers.js';
import { filesOf, SCRIPTS, typeErrors, writeProject } from './sample-project.js';

/** Each of these throws if a block is not well formed. */
const PARSERS = {
  sh: (code: string) => execFileSync('bash', ['-n'], { input: code, stdio: 'pipe' }),
  json: JSON.parse,
  toml: parseToml,
  yaml: parseYaml,
  text() {},
};
const TESTED_ELSEWHERE = ['csharp', 'gdscript', 'vue', 'svelte', 'diff', 'nginx', 'caddyfile', 'ini', 'sql', 'html'];

const withSamples = PAGES.filter((page) => samplesOf(page).length);
const withScripts = PAGES.filter((page) => samplesOf(page).some(({ language }) => SCRIPTS.includes(language)));

test.for(withSamples)('each sample of %s is in a language that is checked, and parses', (page) => {
  for (const { language, code } of samplesOf(page)) {
    expect([...SCRIPTS, ...Object.keys(PARSERS), ...TESTED_ELSEWHERE], code).toContain(language);
    expect(() => PARSERS[language]?.(code), code).not.toThrow();
  }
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
