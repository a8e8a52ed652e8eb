import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Page } from 'playwright-core';
import { expect, test } from 'vitest';
import { serverWithAdmin } from '../admin/setup.js';
import { LASTING_GAMES } from '../fixtures/lasting-games/index.js';
import { asAdmin, signIn } from '../support/browser/admin-page.js';
import { browser, PHONE, press, seated, shows } from '../support/browser/browser.js';
import { gameFile, serverHere, sessionOn } from '../support/process/servers.js';
import { sql } from '../support/stored.js';
import { until } from '../support/until.js';

const SETTINGS = { games: [LASTING_GAMES], hosts: 1, sleepSeconds: 1 };

const waysInto = (page: Page, game: string) => page.locator(`#game-${game} :is(a, button)`).allInnerTexts();

test('the lobby offers only the ways in that work, and a page follows its transfers', async (context) => {
  const { open } = await browser(context);
  const server = await serverHere(SETTINGS);
  const page = await open(server.url);
  await press(page, 'Sign in');
  await signIn(page, 'luigi', 'OkeyDokey');
  await page.getByRole('button', { name: 'Run a world of Vault' }).waitFor();
  expect([await waysInto(page, 'inn'), await waysInto(page, 'cave')]).toEqual([['Play', 'main', 'annex'], []]);
  await shows(page, '#worlds li', /annex.*Asleep/);

  await page.getByRole('link', { name: 'Enter annex in Inn' }).click();
  const annex = (await seated(page)).world;
  expect(await server.worlds({ game: 'inn' })).toContainEqual(expect.objectContaining({ id: annex, key: 'annex' }));
  await press(page, 'Send go');
  await shows(page, '#table-globals', 'from annex with 100 gold and 1 trips');
  await page.reload();
  await seated(page);
  expect(await page.getByRole('button', { name: 'Invite' }).count()).toBe(0);
  await press(page, 'Send home');
  await shows(page, '#table-globals', /^[^,]*join \d+ with 1 trips[^,]*$/);
  expect((await seated(page)).world).not.toBe(annex);
});

test('kept seats show their notes as they change, and only Leave gives one up', async (context) => {
  const { open } = await browser(context);
  const server = await serverHere(SETTINGS);
  const rival = await (await sessionOn(server)).play('letters', { key: '<b>club</b>' });
  const page = await open(`${server.url}/invite/${rival.invite}`, PHONE);
  await press(page, 'Invite');
  await page.getByRole('link', { name: 'Start a private world' }).click();
  await page.locator(`body[data-world]:not([data-world="${rival.world}"])`).waitFor();
  for (const key of ['a', 'b']) {
    await page.goto(`${server.url}/games/letters/?key=${key}`);
    await seated(page);
  }

  await page.goto(server.url);
  await shows(page, '#more-seats', 'of your 4 seats');
  expect(await page.locator('#seats li').count()).toBe(3);
  await rival.send('move');
  await shows(page, '#seats li:first-child', 'You have a seat in Letters, <b>club</b>Your move');
  page.once('dialog', (dialog) => dialog.dismiss());
  await press(page, 'Leave Letters, <b>club</b>');
  await page.locator('#more-seats').click();
  expect(await page.locator('#seats li').count()).toBe(4);
  expect(rival.state.globals.log).not.toContain('2 left');

  page.once('dialog', (dialog) => dialog.accept());
  await press(page, 'Leave Letters, <b>club</b>');
  await page.locator(`#seat-${rival.world}`).waitFor({ state: 'detached' });
  await until(() => rival.state.globals.log.includes('2 left'));
});

test('an admin finds, wakes, resumes and kills sleeping worlds', async (context) => {
  const { open } = await browser(context);
  const { server, admin } = await serverWithAdmin(SETTINGS);
  const [bell, aside] = [await server.run('vault', { key: 'bell' }), await server.run('vault', { key: 'aside' })];
  await server.send(bell.id, 'alarm', { inMs: 86_400_000, label: 'noon' });
  const player = await sessionOn(server);
  const party = await player.party();
  const { world } = await player.play('letters', { key: 'club' });
  await until(async () => (await admin('GET /admin/worlds/sleeping')).body.total === 4);
  await sql(
    server.data,
    `update worlds set asleep = 0, ended_at = 1, end_cause = 'crashed', end_reason = 'It broke' where id = ${aside.id}`,
  );

  const page = await open(`${server.url}/admin/`);
  let asked = 0;
  page.on('request', (request) => (asked += Number(request.url().includes('/sleeping'))));
  await asAdmin(page);
  await shows(page, `#worlds-${world}`, 'key club lasting');
  await shows(page, '#sessions td', `party ${party.id}`);
  await shows(page, `#sleeping-${bell.id}`, /key bell.*\d{4}-\d\d-\d\d \d\d:\d\d UTC/);
  await shows(page, `#sleeping-${aside.id}`, /set aside.*It broke/);
  await press(page, `Inspect world ${world}`);
  await shows(page, '#inspector details', /Seats.*party.*note.*Waiting/);
  await page.waitForResponse(/worlds\/paused/);
  expect(asked).toBe(1);
  await press(page, 'Close');

  await press(page, `Resume world ${aside.id}`);
  await shows(page, '#outcome', `${aside.id}`);
  await page.locator('#sleeping tr', { hasText: 'set aside' }).waitFor({ state: 'detached' });
  await page.getByLabel('Search sleeping').fill('ANN');
  await page.locator(`#sleeping-${bell.id}`).waitFor({ state: 'detached' });
  await shows(page, '#sleeping tr', 'key annex');
  await page.getByLabel('Search sleeping').fill('');
  await press(page, `Wake and inspect world ${bell.id}`);
  await shows(page, '#inspector tr', /ringnoon\d{4}-\d\d-\d\d [\d:]{8} UTC/);
  await shows(page, '#moment', 'UTC');
  await press(page, 'Close');
  await page.locator('#sleeping tr', { hasText: 'key main' }).getByRole('button', { name: 'Kill' }).click();
  await shows(page, 'dialog[open] p', /inn\/main.? ends for everyone/);
  await press(page, 'Kill');
  await shows(page, '#outcome', /Killed world \d+ of inn/);
});

test('a replay tells of mail and transfers in words, with the date and the players', async (context) => {
  const { open } = await browser(context);
  const { server } = await serverWithAdmin(SETTINGS);
  const player = await sessionOn(server);
  await player.setName('<i>Ann</i>');
  await player.party();
  const seat = await player.play('inn', { key: 'main' });
  await seat.send('deposit', { key: 'guild', gold: 13 });
  await seat.send('go', { trap: 'refuse' });
  await until(() => seat.state.globals.log.length === 3);
  await seat.send('go', {});
  await until(() => player.seat?.schema.id === 'cave' && player.seat.state.globals?.log.length);
  await player.seat.send('home', {});
  const arrivedAt = await until(() => player.seat?.schema.id === 'inn' && player.seat.time);
  await until(() => player.seat.time > arrivedAt + 200);
  await server.kill(seat.world);

  const page = await asAdmin(await open(`${server.url}/admin/`));
  await page.goto(`${server.url}/replay/?world=${seat.world}`);
  await page.getByRole('button', { name: 'Play' }).waitFor();
  await page.getByLabel('Time').fill(String(arrivedAt + 100));
  await shows(page, '#players', /nameparty<i>Ann<\/i>\d/);
  await shows(page, '#events li', /Arrived<i>Ann<\/i> from cave \d+/);
  for (const line of [
    /Posteddeposit \(gold: 13, account: \d+\) to vault\/guild/,
    /Came backdeposit .* from vault\/guild: Unlucky/,
    'Transfer failed<i>Ann</i> to a new world of cave: No key',
    /Left<i>Ann<\/i> for cave \d+/,
  ])
    await shows(page, '#events li', line);
  expect(Math.abs(Date.parse(await page.innerText('#date')) - Date.now())).toBeLessThan(600_000);
});

test('a replay is drawn with the level that its world had at the time', async (context) => {
  const { open } = await browser(context);
  const source = (wall: string) => `import { defineGame, t } from 'tickwell';
    export default defineGame({
      id: 'yard', name: 'Yard', lasting: true, tickMs: 20, seats: { max: 1 }, replays: 'public', level: { wall: t.string() },
    }).rules({ outside: { load: () => ({ wall: '${wall}' }) } });`;
  const file = gameFile(source('brick'));
  const folder = join(dirname(file), 'page');
  mkdirSync(folder);
  writeFileSync(join(folder, 'index.html'), '<!doctype html>');
  writeFileSync(
    join(folder, 'replay.ts'),
    'export default (pen, size, { level }) => (document.body.dataset.wall = level.wall);',
  );
  const server = await serverHere({ games: [file], hosts: 1 });
  const seat = await (await sessionOn(server)).play('yard');
  await until(() => seat.time > 200);
  writeFileSync(file, source('glass'));
  await server.reload();
  await until(() => seat.level.wall === 'glass');
  const changedAt = seat.time;
  await until(() => seat.time > changedAt + 200);
  await server.kill(seat.world);

  const page = await open(`${server.url}/replay/?world=${seat.world}`);
  await page.locator('body[data-wall=glass]').waitFor();
  await page.getByRole('button', { name: 'Play' }).waitFor();
  await page.getByLabel('Time').fill('100');
  await expect.poll(() => page.getAttribute('body', 'data-wall'), { timeout: 30_000 }).toBe('brick');
});
