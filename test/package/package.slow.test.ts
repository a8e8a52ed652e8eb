import { existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Page } from 'playwright-core';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { packagePath } from '../../src/base/package-paths.js';
import { browser, shows } from '../support/browser/browser.js';
import { apiOf } from '../support/clients/api.js';
import { readPage } from '../support/manual.js';
import { copyCheckout } from '../support/process/checkout.js';
import { keptPorts } from '../support/process/ports.js';
import { edit, install, run, serving } from '../support/process/projects.js';
import { until } from '../support/until.js';

// These tests use Tickwell as someone outside the checkout does, so they need the npm registry.

const INSTALL_MS = 600_000;
const FREE_PORTS = '--port 0 --http-port 0';
const SCREEN = { viewport: { width: 900, height: 800 } };
vi.setConfig({ testTimeout: INSTALL_MS });

const root = mkdtempSync(join(tmpdir(), 'tickwell-package-'));
/** An empty folder into which the tarball is installed. */
const user = join(root, 'user');

beforeAll(async () => {
  // Like the clone that npm makes of a git URL, this has no dist until `prepare` builds it.
  const clone = join(root, 'clone');
  copyCheckout(clone);
  symlinkSync(packagePath('node_modules'), join(clone, 'node_modules'));
  const tarball = (await run(clone, 'npm pack --silent --pack-destination ..')).trim();
  rmSync(clone, { recursive: true });
  mkdirSync(user);
  await install(user, `npm install --prefix . ../${tarball}`);
}, INSTALL_MS);

afterAll(() => rmSync(root, { recursive: true, force: true }));

/** The packages of the first project. Later ones would install the same, and so share them. */
let installed: string | undefined;

async function newProject(name: string) {
  const project = join(root, name);
  const command = `npx --no tickwell new "${project}"`;
  const output = installed ? await run(user, `${command} --no-install`) : await install(user, command, project);
  expect(output).toContain('npm run dev');
  if (installed) symlinkSync(installed, join(project, 'node_modules'));
  installed ??= join(project, 'node_modules');
  return project;
}

const scoresOn = async (page: Page) =>
  Object.fromEntries((await page.locator('#scores li').allTextContents()).map((line) => line.split(': ')));

/** Runs from side to side until the page has this news. Each leg is new, since a fixed route may have no coin on it. */
async function runUntil(page: Page, news: string) {
  const goalOf = (leg: number) => ({ x: leg % 2 ? 770 : 30, y: 30 + ((leg * 170) % 441) });
  const heard = page.locator('#news').filter({ hasText: news });
  let leg = 0;
  await until(async () => {
    await page.locator('canvas').click({ position: goalOf(leg++) });
    return heard.waitFor({ timeout: 4000 }).then(
      () => true,
      () => false,
    );
  });
}

test('the installed package serves every built-in game with its page', async () => {
  const server = await serving(user, `npx --no tickwell serve --demo ${FREE_PORTS}`);
  const { body: games } = await apiOf(server)('GET /games');
  const builtIn = readdirSync(packagePath('games')).filter((name) => !name.includes('.'));
  expect(games.map(({ id }) => id)).toEqual(builtIn.sort());
  for (const page of ['/', '/replay/', '/admin/', ...games.map(({ page }) => page)])
    for (const file of ['', 'main.js', 'main.css']) expect((await fetch(server.url + page + file)).status).toBe(200);

  const { token } = (await apiOf(server)('POST /sessions', { name: 'mario', password: 'Its-aMe' })).body;
  for (const { id } of games) expect((await apiOf(server, token)('POST /worlds', { game: id })).status).toBe(201);
  const shipped = readdirSync(join(user, 'node_modules/tickwell'), { recursive: true }) as string[];
  expect(shipped.filter((path) => /^(?!node_modules).*\.test\./.test(path)).sort()).toEqual(
    ['phaser', 'plain', 'react', 'three'].map((name) => `template/${name}/rules.test.ts`),
  );
});

test('the installed package holds the whole Unity package and Godot add-on', async () => {
  const find = 'find clients/csharp clients/godot/addons -type f';
  const filesIn = async (folder: string) => (await run(folder, find)).split('\n').sort();
  const sources = (await filesIn(packagePath('.'))).filter((path) => !/\/\.(artifacts|gitignore)/.test(path));
  expect(await filesIn(join(user, 'node_modules/tickwell'))).toEqual(sources);
});

test('all four entry points import, with types that need no other package than those of Node', async () => {
  const source = `
    import { defineGame, t } from 'tickwell';
    import { connect } from 'tickwell/client';
    import { startServer } from 'tickwell/server';
    import { startWorld } from 'tickwell/testing';

    const game = defineGame({ id: 'sum', name: 'Sum', seats: { max: 2 }, globals: { sum: t.int() }, inputs: { add: { n: t.int() } } });
    const rules = game.rules({ on: { add: (world, _, { n }) => void (world.globals.sum += n) } });
    const seat = (await startWorld(rules)).join();
    seat.send('add', { n: 7 });
    const server = await startServer({ port: 0, httpPort: 0, games: ['rps'], data: 'own', log: { info() {}, warn() {}, error() {} } });
    const session = await connect(server.url);
    console.log(seat.state.globals.sum, (await session.games())[0].id);
    session.close();
    await server.close();

    export async function mistakes() {
      // @ts-expect-error
      t.integer();
      // @ts-expect-error
      (await session.play(game)).send('add', { n: 'seven' });
      // @ts-expect-error
      await startServer({ port: '80' });
      // @ts-expect-error
      seat.send('subtract');
    }`;
  writeFileSync(join(user, 'main.mts'), source);
  const tsc = `node "${packagePath('node_modules/typescript/bin/tsc')}" main.mts --strict --target es2023`;
  mkdirSync(join(user, 'node_modules/@types'), { recursive: true });
  symlinkSync(packagePath('node_modules/@types/node'), join(user, 'node_modules/@types/node'));
  await run(user, `${tsc} --module nodenext --types node`);
  expect(await run(user, 'node main.mjs')).toBe('7 rps\n');
  edit(join(user, 'main.mts'), 'inputs: {', 'inputs: { reset: {},');
  edit(join(user, 'main.mts'), "seat.send('add'", "seat.send('ad'");
  await expect(run(user, `${tsc} --module nodenext --types node`)).rejects.toThrow(
    /'"ad"' is not assignable to parameter of type '("add" \| "reset"|"reset" \| "add")'/,
  );
});

test('a new project passes its tests, is played in two pages, and takes a changed rule as it runs', async (context) => {
  const project = await newProject('My first game');
  expect(existsSync(join(project, '.gitignore'))).toBe(true);
  writeFileSync(join(project, 'plain.js'), 'export const one = 1;');
  writeFileSync(join(project, 'page/more.ts'), "import './style.css'; export { one } from '../plain.js';");
  expect(await run(project, 'npm test')).toMatch(/Tests +4 passed/);

  const server = await serving(project, `npm run dev -- ${FREE_PORTS}`);
  const { open } = await browser(context);
  const pages: Page[] = [];
  for (const name of ['Guest 1', 'Guest 2']) {
    pages.push(await open(`${server.url}/games/my-first-game/`, SCREEN));
    await shows(pages.at(-1) as Page, '#scores .mine', name);
  }
  await Promise.all(pages.map((page) => runUntil(page, 'You got 1 for')));
  await shows(pages[0], '#scores li', /Guest 2: [1-9]/);
  await shows(pages[1], '#scores li', /Guest 1: [1-9]/);
  const worldIds = async () => (await apiOf(server)('GET /worlds')).body.map(({ id }) => id);
  expect(await worldIds()).toEqual([1]);
  for (const page of pages) await page.evaluate('window.isTheSamePage = true');

  edit(join(project, 'rules.ts'), 'COIN_POINTS = 1;', 'COIN_POINTS = 1000;');
  await Promise.all(pages.map((page) => runUntil(page, 'You got 1000 for')));
  for (const page of pages) {
    // The thousands come of the new rule, and the rest was scored before it.
    for (const name of ['Guest 1', 'Guest 2'])
      await shows(page, '#scores li', new RegExp(`${name}: \\d+(?!000)\\d{3}$`));
    expect(await page.evaluate('window.isTheSamePage')).toBe(true);
  }
  expect(await worldIds()).toEqual([1]);
  expect(server.log()).not.toContain('disconnected');
});

/** The changes in one section of the tutorial, made as its reader would. */
function follow(project: string, heading: string) {
  const tutorial = readPage('docs/getting-started/browser.md');
  const [section] = tutorial.split(/^## /m).filter((text) => text.startsWith(heading));
  for (const [, file, hunk] of section.matchAll(/^@@ (\S+) @@\n((?:[-+ ].*\n)+)/gm)) {
    const without = (sign: string) => hunk.replace(new RegExp(`^[${sign}].*\n`, 'gm'), '').replace(/^./gm, '');
    edit(join(project, file), without('+'), without('-'));
  }
}

test('the tutorial works as written', async (context) => {
  const project = await newProject('coin-rush');
  const ports = `--port 0 --http-port ${(await keptPorts())[0]}`;
  const server = await serving(project, `npm run dev -- ${ports}`);
  const page = await (await browser(context)).open(`${server.url}/games/coin-rush/`, SCREEN);
  await shows(page, 'h1', 'Coin Rush');
  await shows(page, '#scores .mine', 'Guest 1');
  // A runner may start on a coin.
  await shows(page, '#news', /Click where you want to run|You got 1 for/);

  follow(project, 'Change a rule');
  await runUntil(page, 'You got 5 for');
  follow(project, 'Add an input');
  const breathless = page.getByText('Catch your breath first.');
  await until(() => page.keyboard.press('d').then(() => breathless.isVisible()));
  follow(project, 'Add a winner');
  await shows(page, '#news', 'wins the round!');
  follow(project, 'Test it');
  expect(await run(project, 'npm test')).toMatch(/Tests +6 passed/);

  await server.stop();
  await shows(page, '#news', 'reconnecting');
  const real = await serving(project, `npm start -- ${ports}`);
  await until(async () => (await apiOf(real)('GET /worlds')).body[0]?.id === 1 && real.log().includes(' connected'));
  await runUntil(page, 'You got 5 for');
  expect(await scoresOn(page)).toHaveProperty('Guest 1');
});
