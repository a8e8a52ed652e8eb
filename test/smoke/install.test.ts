import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { packagePath } from '../../src/base/package-paths.js';
import { copyCheckout } from '../support/process/checkout.js';
import { run, serving } from '../support/process/projects.js';
import { type BareMachine, bareMachine, nodeFolder } from './nodes.js';

// Installs Tickwell as a user without a compiler does, on each Node that needs none. It needs the npm registry.

const VERSIONS = (process.env.SMOKE_NODES ?? '22 24 26').split(' ');
const FREE_PORTS = '--port 0 --http-port 0';
/** What node-gyp or a download of a binary leaves behind. */
const BUILT = /(^|\/)(config\.gypi|build\/(Release|Debug)|\.tickwell-sqlite\/compiled|downloaded-[^/]*)$/;
const INSTALL_MS = 300_000;
vi.setConfig({ testTimeout: INSTALL_MS, hookTimeout: INSTALL_MS });

const root = mkdtempSync(join(tmpdir(), 'tickwell-smoke-'));
let tarball: string;

beforeAll(async () => {
  tarball = join(root, (await run(packagePath('.'), `npm pack --silent --pack-destination "${root}"`)).trim());
});

afterAll(() => rmSync(root, { recursive: true, force: true }));

describe.for(VERSIONS)('on Node %s, without a compiler', (version) => {
  const parent = join(root, version);
  let machine: BareMachine;

  beforeAll(async () => {
    mkdirSync(parent);
    machine = bareMachine(nodeFolder(version, parent), parent);
    expect(await run(parent, 'node --version', machine.env)).toMatch(`v${version}.`);
  });

  afterAll(() => rmSync(parent, { recursive: true, force: true }));

  function expectNothingBuilt(folder: string): void {
    expect(machine.toolsCalled()).toBe('');
    const paths = readdirSync(join(folder, 'node_modules'), { recursive: true }) as string[];
    expect(paths.filter((path) => BUILT.test(path))).toEqual([]);
  }

  /** Starts a server, sends a player to it, and stops it. */
  async function visit(folder: string, command: string, which: 'first' | 'later'): Promise<unknown> {
    cpSync(packagePath('test/smoke/player.js'), join(folder, 'player.mjs'));
    const server = await serving(folder, `${command} ${FREE_PORTS}`, undefined, machine.env, INSTALL_MS);
    const report = await run(folder, `node player.mjs ${server.url} ${which}`, machine.env);
    await server.stop();
    expect(server.log()).not.toMatch(/Warning:|EBADENGINE/);
    return JSON.parse(report);
  }

  const PLAYED = { links: ['websocket', 'udp'], name: 'smoker', wins: 2 };
  const KEPT = { ...PLAYED, links: [] };

  test('npm start in a clone serves a game, and keeps its data', async () => {
    const clone = join(parent, 'clone');
    copyCheckout(clone);
    expect(await visit(clone, 'npm start --', 'first')).toEqual(PLAYED);
    // A binary that does not load is mended by the next start.
    const prebuilds = join(clone, 'vendor/better-sqlite3/prebuilds');
    for (const name of readdirSync(prebuilds)) writeFileSync(join(prebuilds, name), '');
    expect(await visit(clone, 'npm start --', 'later')).toEqual(KEPT);
    expectNothingBuilt(clone);
  });

  test('the installed package serves a game, and keeps its data through npm ci', async () => {
    const project = join(parent, 'project');
    mkdirSync(project);
    writeFileSync(join(project, 'package.json'), '{}');
    await run(project, `npm install "${tarball}"`, machine.env);
    expectNothingBuilt(project);
    expect(await visit(project, 'npx --no tickwell serve', 'first')).toEqual(PLAYED);
    // From a lockfile, npm knows less of a package, and runs node-gyp for more of them.
    await run(project, 'npm ci', machine.env);
    expectNothingBuilt(project);
    expect(await visit(project, 'npx --no tickwell serve', 'later')).toEqual(KEPT);
  });

  // What a new project adds is the same on every Node, and the first has the oldest npm.
  test.runIf(version === VERSIONS[0])('tickwell new makes a project that starts', async () => {
    const project = join(parent, 'my-game');
    await run(parent, `node "${packagePath('dist/cli/main.js')}" new my-game`, machine.env);
    expectNothingBuilt(project);
    await (await serving(project, `npm start -- ${FREE_PORTS}`, undefined, machine.env)).stop();
    expect(existsSync(join(project, 'data/tickwell.db'))).toBe(true);
  });
});
