import { execFile, spawnSync } from 'node:child_process';
import { cpSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { folderWith } from '../../scripts/throwaway/server-process.js';
import { packagePath } from '../../src/base/package-paths.js';
import { requested } from '../support/clients/requests.js';
import { fileOf } from '../support/manual.js';
import { certificate } from '../support/process/certificates.js';
import { skipAloud } from '../support/process/programs.js';
import { CLI, scratchFolder, serverProcess } from '../support/process/servers.js';

const PAGE = 'docs/guides/deploying.md';
const UNIT = fileOf(PAGE, '/etc/systemd/system/tickwell.service').replaceAll('/usr/local/bin/tickwell', CLI);

test("systemd finds nothing wrong with the manual's unit", (context) => {
  const programs = folderWith('systemd-analyze', []) ?? skipAloud(context, 'systemd is not installed');
  const unit = join(scratchFolder(), 'tickwell.service');
  writeFileSync(unit, UNIT);
  const { status, stderr } = spawnSync(join(programs, 'systemd-analyze'), ['verify', unit], { encoding: 'utf8' });
  expect(status, stderr).toBe(0);
  expect(stderr).not.toContain('tickwell.service');
});

test("the manual's settings serve a new project over TLS, and its unit's reload finds that server", async (context) => {
  const { folder, ca } = certificate(context);
  const [project, data, config] = [scratchFolder(), scratchFolder(), join(folder, 'tickwell.toml')];
  cpSync(packagePath('template/plain'), project, { recursive: true });
  const settings = fileOf(PAGE, '/etc/tickwell/tickwell.toml');
  writeFileSync(config, settings.replace('/srv/my-game', project).replace('/var/lib/tickwell', data));
  const { url } = await serverProcess('--config', config, '--data', data, '--host', '127.0.0.1', '--gateways', '1');
  expect(url).toMatch(/^https:/);
  expect((await requested(`${url}/games/my-game/`, { ca })).text).toContain('My Game');

  const variables = /^Environment=(.*)/m.exec(UNIT)[1].replace('/etc/tickwell', folder).split(' ');
  const env = Object.fromEntries(variables.map((variable) => variable.split('=')));
  const reload = /^ExecReload=(.*)/m.exec(UNIT)[1].split(' ');
  expect((await promisify(execFile)(process.execPath, reload, { env })).stdout).toContain('Reloaded');
});
