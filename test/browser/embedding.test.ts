import { cpSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build, preview } from 'vite';
import { expect, onTestFinished, test, vi } from 'vitest';
import { startBank } from '../../examples/cards/bank/server.js';
import { packagePath } from '../../src/base/package-paths.js';
import { folderWith } from '../embedding/installed.js';
import { site } from '../embedding/site.js';
import { browser, copyWith, replaying, seated, shows } from '../support/browser/browser.js';
import { readPage } from '../support/manual.js';
import { serving } from '../support/process/projects.js';

const ECHO = `new Promise((resolve) => {
  const socket = new WebSocket('/echo');
  socket.onopen = () => socket.send('Hello');
  socket.onmessage = ({ data }) => resolve(data);
})`;

test.for(['express', 'hono'])(
  'the %s example signs its members in, and keeps its own routes',
  async (name, context) => {
    const folder = folderWith('.bin', 'express', 'hono', '@hono', 'ws');
    cpSync(packagePath('examples/embedding'), join(folder, 'examples/embedding'), { recursive: true });
    const [command] = /^npx esbuild .*/m.exec(readPage('docs/guides/embedding.md')) ?? [''];
    const { url, stop } = await serving(folder, command.replace('express', name), /Play at (\S+)\/play/, { PORT: '0' });

    const page = await (await browser(context)).open(`${url}/play/games/snake-pit/`);
    await shows(page, 'dialog', 'Log in first');
    await page.goto(`${url}/login?name=Ada`);
    await shows(page, '#account', 'Ada');
    await page.locator('a[href="/play/games/snake-pit/"]').first().click();
    expect((await seated(page)).name).toBe('Ada');
    expect(await page.evaluate(ECHO)).toBe('Hello');
    expect(await page.evaluate("fetch('/').then((response) => response.json())")).toEqual({ you: 'Ada' });
    await page.getByRole('link', { name: 'Lobby' }).click();
    await page.waitForURL(`${url}/play/`);
    await page.close();
    await stop();
  },
);

test("the replay viewer works under a path, for the site's admin", async (context) => {
  const server = await site({ games: ['snake-pit'], signIn: () => ({ id: 1, admin: true }) });
  const page = await (await browser(context)).open(`${server.url}/games/snake-pit/`);
  const { world } = await seated(page);
  await page.getByRole('link', { name: 'Lobby' }).click();
  await page.getByRole('link', { name: `Replay world ${world}` }).click();
  await replaying(page);
  expect(page.url()).toBe(`${server.url}/replay/?world=${world}`);
});

test('the template and the example games work under a path', async (context) => {
  const bank = await startBank(0);
  vi.stubEnv('BANK_URL', bank.url);
  onTestFinished(() => {
    bank.close();
    vi.unstubAllEnvs();
  });
  const { url } = await site({
    games: ['template/plain', 'examples/cards', 'examples/shooter'].map((at) => packagePath(at)),
  });
  const page = await (await browser(context)).open(`${url}/games/my-game/`, { viewport: { width: 640, height: 400 } });
  await shows(page, '#scores .mine', 'Guest 1');
  await page.goto(`${url}/games/thirty-one/?private`);
  await shows(page, '#status', 'Waiting for another player');
  await page.goto(`${url}/games/shooter/?private&bots=0`);
  await page.locator('body[data-team=red]').waitFor();
  expect(await copyWith(page, 'Invite')).toContain(`${url}/invite/`);
});

const PAGE = `
  import { connect } from 'tickwell/client';
  import { game } from './game.js';

  const server = new URLSearchParams(location.search).get('server');
  const session = await connect(server);
  const seat = await session.play(game);
  await seat.send('runTo', { x: 12, y: 34 });
  const init = session.token ? { headers: { Authorization: 'Bearer ' + session.token } } : { credentials: 'include' };
  const { name } = await (await fetch(server + '/api/account', init)).json();
  seat.onFrame(() => {
    const [{ x, y }] = seat.mine.runners;
    document.body.textContent = name + ' is at ' + [x, y] + ' by ' + session.stats.link;
  });`;

test('a page that Vite has bundled plays from another origin, with cookies only if that is listed', async (context) => {
  const root = folderWith();
  cpSync(packagePath('template/plain/game.ts'), join(root, 'game.ts'));
  writeFileSync(join(root, 'main.ts'), PAGE);
  writeFileSync(join(root, 'index.html'), '<!doctype html><script type="module" src="main.ts"></script>');
  const vite = { root, configFile: false, logLevel: 'silent', preview: { host: '127.0.0.1', port: 0 } } as const;
  await build(vite);
  const [listed, unlisted] = [await preview(vite), await preview(vite)].map((pages) => {
    onTestFinished(() => pages.close());
    return new URL(pages.resolvedUrls?.local[0] as string).origin;
  });
  const server = await site({
    games: [packagePath('template/plain')],
    origins: [listed, '*'],
    signIn: ({ headers }) => (headers.cookie === 'member=ada' ? { id: 'ada', name: 'Ada' } : undefined),
  });

  const profile = await (await browser(context)).profile();
  await profile.addCookies([{ name: 'member', value: 'ada', url: server.origin }]);
  const page = await profile.newPage();
  for (const [origin, name] of [
    [listed, 'Ada'],
    [unlisted, 'Guest 2'],
  ]) {
    await page.goto(`${origin}/?server=${server.url}`);
    await shows(page, 'body', `${name} is at 12,34 by webrtc`);
  }
  expect(server.log()).toContain(`signIn is not asked for pages of ${unlisted}`);
});
