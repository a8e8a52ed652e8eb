import { writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { type SettingGroup, variableOf } from '../../src/server/settings/define.js';
import { checkSettings, DEFAULTS, SETTINGS } from '../../src/server/settings/settings.js';
import { type Flags, gatherSettings } from '../../src/server/settings/sources.js';
import { logged } from '../support/clients/text-clients.js';
import { blocksOf } from '../support/manual.js';
import { scratchFolder, tickwell } from '../support/process/servers.js';

function fileWith(content: string | Uint8Array) {
  const path = join(scratchFolder(), 'my.toml');
  writeFileSync(path, content);
  return path;
}

function settingsFrom(flags: Flags, variables = {}) {
  const { values, nameOf } = gatherSettings(SETTINGS, flags, variables);
  return checkSettings(values, nameOf);
}

function faultOf(flags: Flags, variables = {}) {
  try {
    settingsFrom(flags, variables);
  } catch (error) {
    return error.message.replaceAll(/[^\s"]*my\.toml/g, 'my.toml');
  }
}

const SECRET = 'a-secret-of-at-least-32-characters';

test('a flag overrides a variable, which overrides the file', () => {
  const TICKWELL_CONFIG = fileWith('port = 1\nhttp-port = 2\nlag = 3\ndemo = true\nwebrtc = false\nloss = "5%"');
  const variables = { TICKWELL_CONFIG, TICKWELL_PORT: '11', TICKWELL_HTTP_PORT: ' 12\r', TICKWELL_WEBRTC: 'Yes' };
  expect(settingsFrom({ port: '21', demo: false }, variables)).toEqual({
    ...DEFAULTS,
    ...{ port: 21, httpPort: 12, lag: 3, demo: false, webrtc: true, loss: 0.05 },
  });
  expect(settingsFrom({ config: fileWith('lag = 4') }, { TICKWELL_CONFIG }).lag).toBe(4);
});

test('every default can be written as a variable, and no two settings share one', () => {
  const given = Object.entries(DEFAULTS).map(([key, value]) => [variableOf(key), String(value)]);
  expect(settingsFrom({}, Object.fromEntries(given))).toEqual(DEFAULTS);
  const names = Object.entries(SETTINGS as SettingGroup).flatMap(([key, { secret }]) =>
    secret ? [variableOf(key), `${variableOf(key)}_FILE`] : variableOf(key),
  );
  expect(new Set([...names, 'TICKWELL_CONFIG']).size).toBe(names.length + 1);
});

test('paths in the file count from its folder, whatever its line ends', () => {
  const config = fileWith('\ufeff# Ours\r\ndata = "données"\r\n  games = [ "rps", "mine", "/srv/other" ]  \r\n');
  expect(settingsFrom({ config })).toMatchObject({
    data: join(dirname(config), 'données'),
    games: ['rps', join(dirname(config), 'mine'), '/srv/other'],
  });
});

test("the manual's files are right", () => {
  const files = blocksOf('docs/guides/deploying.md', 'toml');
  expect(files.map((toml) => settingsFrom({ config: fileWith(toml) }).host)).toEqual(['::', '::']);
});

test('a secret can come from a file of its own', () => {
  const TICKWELL_JWT_SECRET_FILE = fileWith(`${SECRET}\r\n`);
  expect(settingsFrom({}, { TICKWELL_JWT_SECRET_FILE }).jwtSecret).toBe(SECRET);
  expect(faultOf({}, { TICKWELL_JWT_SECRET_FILE, TICKWELL_JWT_SECRET: SECRET })).toContain('but not both');
});

test.for([
  ['http-port = 70000', 'http-port in my.toml must be a whole number from 0 to 65535'],
  ['demo = "perhaps"', 'demo in my.toml must be true or false'],
  ['data = ""', 'data in my.toml must not be empty'],
  ['log-level = "debug"', 'log-level in my.toml must be one of: info, warn, error'],
  ['trusted-proxies = ["nginx"]', 'trusted-proxies in my.toml must each be an IP address'],
  ['prot = 1', 'prot in my.toml is not a setting. Did you mean port?'],
  ['httpPort = 1', 'httpPort in my.toml is not a setting. Did you mean http-port?'],
  ['host_memory_mb = 1', 'Did you mean host-memory-mb?'],
  ['TICKWELL_HTTP_PORT = 1', 'Did you mean http-port?'],
  ['no-webrtc = true', 'no-webrtc in my.toml is not a setting. Did you mean webrtc?'],
  ['colour = 1', 'colour in my.toml is not a setting. "tickwell serve --help-all" lists them'],
  ['[tls]\ncert = "a"', '[tls] in my.toml is a section'],
  ['port = 1\nport = 2', 'my.toml:2:1 is not TOML'],
  ['port = 8080', 'port in my.toml and --http-port cannot both be 8080'],
  [Buffer.from('data = "é"', 'latin1'), 'Cannot read the file "my.toml" that --config names. Save it as UTF-8'],
])('the file %j is refused', ([content, fault]) => {
  expect(faultOf({ config: fileWith(content) })).toContain(fault);
});

test.for([
  [{ TICKWELL_PORT: '' }, 'TICKWELL_PORT must be a whole number from 0 to 65535'],
  [{ TICKWELL_DEMO: 'flase' }, 'TICKWELL_DEMO must be true or false'],
  [{ TICKWELL_HTTPPORT: '1' }, 'The variable TICKWELL_HTTPPORT is not a setting. Did you mean TICKWELL_HTTP_PORT?'],
  [{ TICKWELL_NO_WEBRTC: '1' }, 'Did you mean TICKWELL_WEBRTC?'],
  [{ TICKWELL_TLS_KEY_FILE: 'key' }, 'Did you mean TICKWELL_TLS_KEY?'],
  [{ TICKWELL_TLS_KEY: 'key' }, 'TICKWELL_TLS_KEY needs --tls-cert'],
  [{ TICKWELL_CONFIG: '/nowhere/my.toml' }, 'Cannot read the file "my.toml" that TICKWELL_CONFIG names. ENOENT'],
] as const)('the variables %j are refused', ([variables, fault]) => {
  expect(faultOf({}, variables)).toContain(fault);
});

test('no fault shows a secret', async () => {
  const faults = [
    faultOf({ jwtSecret: 'hunter2' }),
    faultOf({}, { TICKWELL_JWT_SECRT: 'hunter2' }),
    faultOf({}, { TICKWELL_JWT_SECRET_FILE: 'hunter2' }),
    faultOf({ database: 'mysql://me:hunter2@db/games' }),
    faultOf({}, { TICKWELL_NATS: 'http://me:hunter2@bus' }),
    faultOf({ jwtJwksUrl: 'ftp://me:hunter2@example.com' }),
    ...['jwt-secret = hunter2', 'jwt-secret = "hunter2', 'jwt-secret = "hunter2"\n?', 'jwt-secrt = "hunter2"'].map(
      (toml) => faultOf({ config: fileWith(toml) }),
    ),
    (await tickwell('serve', '--jwt-secrt=hunter2').exited).stderr,
  ];
  for (const fault of faults) expect(fault).not.toMatch(/hunter2|^$/);
});

test('serve and the commands that look for it read the same file', async () => {
  const config = fileWith('port = 0\nhttp-port = 0\ndata = "kept"\ngames = ["rps"]\ndemo = true\nwebrtc = false');
  vi.stubEnv('TICKWELL_SERVICE_NAME', 'ours');
  onTestFinished(() => void vi.unstubAllEnvs());
  const server = tickwell('serve', '--config', config, '--webrtc', '--no-demo');
  await logged(server, `Games: rps. Data in ${join(dirname(config), 'kept')}`);
  expect(server.log()).toContain('Warning: The variable TICKWELL_SERVICE_NAME is not a setting, and is ignored');
  expect(server.log()).toContain('WebRTC on UDP');
  vi.stubEnv('TICKWELL_CONFIG', config);
  expect((await tickwell('reload').exited).stdout).toMatch(/^Reloaded/);
  expect((await tickwell('replay').exited).stdout).toBe('No world is kept\n');
});
