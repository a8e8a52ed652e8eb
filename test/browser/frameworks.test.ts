import react from '@vitejs/plugin-react';
import type { Page } from 'playwright-core';
import { compile } from 'svelte/compiler';
import { transformWithOxc } from 'vite';
import { expect, test, vi } from 'vitest';
import { compileScript, parse } from 'vue/compiler-sfc';
import { browser, press, shows, tab } from '../support/browser/browser.js';
import { vitePage } from '../support/browser/vite-page.js';
import { blocksOf, fileOf } from '../support/manual.js';
import { sessionOn } from '../support/process/servers.js';

/** Opens a page, and keeps its complaints and its connections to the game. */
async function watched(profile, url: string) {
  const page: Page = await profile.newPage();
  const seen = { sockets: 0, complaints: [] as string[] };
  page.on('websocket', (socket) => socket.url().endsWith('/ws') && seen.sockets++);
  page.on('console', (message) => /error|warning/.test(message.type()) && seen.complaints.push(message.text()));
  await page.goto(url);
  return { page, seen };
}

const scores = (page: Page) => page.locator('li').allInnerTexts();

/** Two players tap and see each other's taps, and the first keeps the seat through a reload. */
async function playTwo(profile, url: string) {
  const own = await profile();
  const { page, seen } = await watched(own, url);
  await press(page, 'Tap');
  await shows(page, 'li', 'Player 1: 1');
  const other = await tab(await profile(), url);
  await press(other, 'Tap');
  await shows(page, 'li', 'Player 2: 1');
  seen.sockets = 0;
  await page.reload();
  await press(page, 'Tap');
  await shows(other, 'li', 'Player 1: 2');
  await shows(page, 'li', 'Player 1: 2');
  expect(await scores(page)).toEqual(['Player 1: 2', 'Player 2: 1']);
  expect(seen).toEqual({ sockets: 1, complaints: [] });
  return { page, other, seen };
}

const REACT_PAGE = {
  'app.tsx': fileOf('docs/guides/react.md', 'page/App.tsx'),
  'probe.tsx': `
    import { useSeat, useSeatEvent, useSession, useSnapshot } from 'tickwell/react';
    import { taps } from '../game.js';
    export function Probe() {
      const { seat, player } = useSeat(useSession().session, taps, { enter: false });
      const own = useSnapshot(seat, (state) => state.scores.filter((score) => score.player === player));
      useSeatEvent(seat, 'welcome', () => void (globalThis.heard ??= []).push('welcome'));
      useSeatEvent(seat, 'tapped', ({ total }) => void (globalThis.heard ??= []).push(total));
      globalThis.renders = (globalThis.renders ?? 0) + 1;
      return <output>{own?.[0].taps}</output>;
    }`,
  'root.tsx': `
    import { Component, StrictMode } from 'react';
    import { App } from './app.js';
    import { Probe } from './probe.js';
    class Boundary extends Component {
      static getDerivedStateFromError = () => ({ hasFailed: true });
      state = {};
      render = () => !this.state.hasFailed && this.props.children;
    }
    export const Root = () => <StrictMode><Boundary><App /><Probe /></Boundary></StrictMode>;`,
  'server.ts': `
    import { createElement } from 'react';
    import { renderToString } from 'react-dom/server';
    import { Root } from './root.js';
    export const render = () => renderToString(createElement(Root));`,
  'main.ts': `
    import { createElement } from 'react';
    import { hydrateRoot } from 'react-dom/client';
    import { Root } from './root.js';
    hydrateRoot(document.getElementById('root'), createElement(Root));`,
};

test("React's recipe has one seat under StrictMode, hydration, hot reload and a typo", async (context) => {
  vi.stubEnv('NODE_ENV', 'development');
  const { profile } = await browser(context);
  const { url, edit } = await vitePage(REACT_PAGE, [react()], '/server.ts');
  expect(await (await fetch(url)).text()).toContain('<p>Connecting…</p>');
  const { page, other, seen } = await playTwo(profile, url);
  expect(await other.evaluate('heard')).toEqual(['welcome', 2, 3]);

  // Another player's tap does not render a component that selects only its own rows.
  const renders = await page.evaluate('renders');
  await press(other, 'Tap');
  await shows(page, 'li', 'Player 2: 2');
  expect(await page.evaluate('renders')).toBe(renders);
  await other.close();

  edit('ui/app.tsx', '{score.name}: ', '{score.name} has ');
  await shows(page, 'li', 'Player 1 has 2');
  edit('ui/app.tsx', 'scores.map(', 'scores.mapp(');
  await page.locator('main').waitFor({ state: 'detached' });
  edit('ui/app.tsx', 'scores.mapp(', 'scores.map(');
  await press(page, 'Tap');
  await shows(page, 'li', 'Player 1 has 3');
  expect(seen.sockets).toBe(1);
  expect(await page.evaluate('heard')).toEqual([3, 4, 5]);
});

test('an effect that connects twice, as under StrictMode, makes one guest, who keeps the seat', async (context) => {
  const { profile } = await browser(context);
  const main = `
    import { connect } from 'tickwell/client';
    const sessions = await Promise.all([connect(location.origin), connect(location.origin)]);
    const seats = await Promise.allSettled(sessions.map((session) => session.play('taps')));
    const { player, state } = seats[1].value;
    document.body.innerHTML = \`<p>\${new Set(sessions.map(({ account }) => account.id)).size} guest, player \${player} of \${state.scores.length}</p>\`;`;
  const { url } = await vitePage({ 'main.ts': main }, []);
  const page = await tab(await profile(), url);
  expect(await page.innerText('p')).toBe('1 guest, player 1 of 1');
  await page.reload();
  expect(await page.innerText('p')).toBe('1 guest, player 1 of 1');
});

const compiler = (ending: string, toScript) => ({
  name: ending,
  transform: (source: string, path: string) => (path.endsWith(ending) ? toScript(source) : undefined),
});

const RECIPES = {
  Vue: {
    plugin: compiler('.vue', (source) =>
      transformWithOxc(compileScript(parse(source).descriptor, { id: 'app', inlineTemplate: true }).content, 'app.ts'),
    ),
  },
  Svelte: {
    plugin: compiler('.svelte', (source) => compile(source, { dev: true }).js.code),
  },
};

test.for(Object.keys(RECIPES))('the recipe for %s plays', async (name, context) => {
  const { profile } = await browser(context);
  const { plugin } = RECIPES[name];
  const language = name.toLowerCase();
  const flags = ['__VUE_OPTIONS_API__', '__VUE_PROD_DEVTOOLS__', '__VUE_PROD_HYDRATION_MISMATCH_DETAILS__'];
  const config = () => ({ define: Object.fromEntries(flags.map((flag) => [flag, 'false'])) });
  const guide = 'docs/guides/vue-and-svelte.md';
  const files = {
    'main.ts': blocksOf(guide, 'ts').find((code) => code.startsWith(`// page/main.ts, for ${name}`)),
    'view.ts': fileOf(guide, 'page/view.ts'),
    [`App.${language}`]: fileOf(guide, `page/App.${language}`),
  };
  const { url, edit, tickwell } = await vitePage(files, [{ ...plugin, config }]);
  const { page, other } = await playTwo(profile, url);
  await other.close();

  const reloaded = page.waitForEvent('load');
  edit('ui/view.ts', 'notice: message', "notice: 'Over'");
  await reloaded;
  await shows(page, 'li', 'Player 1: 2');
  await (await (await sessionOn(tickwell)).play('taps')).send('finish');
  await shows(page, 'p', 'Over');
  for (const button of ['Play again', 'Tap']) await press(page, button);
  await shows(page, 'li', 'Player 1: 1');
});
