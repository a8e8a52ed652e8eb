import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Page } from 'playwright-core';
import { expect, test } from 'vitest';
import { browser, noticed, PHONE, press, replaying, shows } from '../support/browser/browser.js';
import { gameFile, serverHere, sessionOn } from '../support/process/servers.js';
import { sql } from '../support/stored.js';
import { until } from '../support/until.js';

/** A game that the viewer has never heard of: a ball that rolls to the right for four seconds. */
const rolling = () =>
  gameFile(`import { defineGame, t } from 'tickwell';
export default defineGame({
  id: 'rolling', name: 'Rolling', tickMs: 10, seats: { max: 1 }, replays: 'public', space: { width: 1000, height: 500 },
  globals: { word: t.string().visibleTo('nobody') },
  tables: { balls: t.table({ player: t.owner(), x: t.x(), y: t.y(), size: t.radius() }) },
  events: { passed: { by: t.player() } },
}).rules({
  join(world, player) {
    world.globals.word = '<b>hidden</b>';
    world.tables.balls.add({ player, x: 100, y: 250, size: 40 });
  },
  tick(world) {
    for (const ball of world.tables.balls) {
      ball.x += 2;
      if (ball.x === 800) world.emit('passed', { by: ball.player });
      if (ball.x === 900) world.end();
    }
  },
});`);

const timeOf = async (page: Page) => Number(await page.getAttribute('body', 'data-time'));

/** How far across the canvas its brightly coloured pixels lie on average, from 0 to 1, or -1 if it has none. */
const paintedAt = (page: Page) =>
  page.evaluate<number>(`{
    const canvas = document.querySelector('canvas');
    const { data, width } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
    let [sum, count] = [0, 0];
    for (let i = 0; i < data.length; i += 4) {
      if (Math.max(data[i], data[i + 1], data[i + 2]) - Math.min(data[i], data[i + 1], data[i + 2]) < 100) continue;
      sum += (i / 4) % width;
      count++;
    }
    count ? sum / count / width : -1;
  }`);

test('a replay of any game is drawn and tabled, and obeys pause, seek and speed', async (context) => {
  const { open } = await browser(context);
  const server = await serverHere({ games: [rolling()] });
  const player = await sessionOn(server);
  await player.setName('<i>Roller</i>');
  const { closed } = await player.play('rolling');
  const page = await open(server.url, PHONE);
  await closed;
  await page.getByRole('link', { name: 'Replay world 1' }).tap();
  await shows(page, '#events', 'by: <i>Roller</i>');
  await page.getByRole('button', { name: 'Play' }).waitFor();
  await shows(page, '#table-globals', '<b>hidden</b>');
  await page.locator('#table-balls summary').tap();
  await shows(page, '#table-balls td', /^900$/);
  await until(async () => (await paintedAt(page)) > 0.8);
  expect(await page.locator('i, td b').count()).toBe(0);

  await page.getByLabel('Time').fill('2000');
  await until(async () => (await timeOf(page)) === 2000);
  await page.locator('#events[data-empty="None so far"]:empty').waitFor();
  await page.getByLabel('Time').fill('3900');
  await shows(page, '#events', 'by: <i>Roller</i>');
  await page.getByLabel('Time').fill('2000');
  await until(async () => (await paintedAt(page)) < 0.55);
  const box = await page.getByLabel('Time').boundingBox();
  await page.touchscreen.tap(box.x + box.width * 0.75, box.y + box.height / 2);
  await until(async () => (await timeOf(page)) > 2500);
  await page.getByLabel('Follow').selectOption({ label: '<i>Roller</i>' });
  await until(async () => Math.abs((await paintedAt(page)) - 0.5) < 0.01);

  await page.getByLabel('Speed').selectOption('0.25');
  const slow = page.waitForRequest(/from=0&.*step=20/);
  await page.getByLabel('Speed').press('ArrowLeft');
  await slow;
  await page.getByLabel('Speed').press('ArrowRight');
  await until(async () => (await timeOf(page)) > 3900);
  expect(await page.getByLabel('Speed').inputValue()).toBe('0.25');
  await page.getByLabel('Time').press('ArrowLeft');
  await page.keyboard.press('Space');
  await until(async () => (await timeOf(page)) > 0 && (await timeOf(page)) < 2000);
  await press(page, 'Pause');
  const paused = await page.getByLabel('Time').inputValue();
  await page.route(/frames/, (route) => route.abort());
  await page.getByLabel('Speed').selectOption('8');
  await page.evaluate('new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))');
  expect(await page.getByLabel('Time').inputValue()).toBe(paused);

  await press(page, 'Play');
  await noticed(page, 'The server cannot be reached');
  await page.unroute(/frames/);
  await page.getByRole('link', { name: 'Try again' }).tap();
  await shows(page, '#table-balls td', /^900$/);
});

test('a replay opens to an admin, and to others only if its game allows it and it has ended', async (context) => {
  const { open } = await browser(context);
  const server = await serverHere({ games: ['rps', 'rps-duel'] });
  await server.setRole('mario', 'admin');
  const [one, other] = [await sessionOn(server), await sessionOn(server)];
  const [duel] = await Promise.all([one.queue('rps-duel'), other.queue('rps-duel')]);
  await duel.send('play', { hand: 'scissors' });
  const running = await (await sessionOn(server)).play('rps');
  const page = await open(`${server.url}/replay?world=${running.world}`);
  await shows(page, 'dialog', 'Only admins may watch the replay of a world that has not ended');
  await page.goto(`${server.url}/replay/?world=${duel.world}`);
  await shows(page, 'dialog', 'Only admins may watch replays of rps-duel');
  for (const query of ['', 'world=..', 'world=abc', 'world=99', 'world=999999999999999', 'world=0']) {
    await page.goto(`${server.url}/replay/?${query}`);
    await shows(page, 'dialog', 'The link is wrong, or its replay is no longer kept');
  }

  await page.getByRole('link', { name: 'Lobby' }).last().click();
  await running.leave();
  sql(server.data, 'update worlds set created_at = created_at - 60000');
  await shows(page, '#recordings', `World ${running.world}`);
  expect(await page.locator('#recordings li').count()).toBe(1);
  await page.click('#account');
  await page.getByLabel('Name').fill('mario');
  await page.getByLabel('Password', { exact: true }).fill('Its-aMe');
  await page.keyboard.press('Enter');
  await page.getByRole('link', { name: `Replay world ${duel.world}` }).click();
  await page.locator('#table-duelists summary').click();
  await shows(page, '#table-duelists', 'scissors');
  await until(async () => (await paintedAt(page)) >= 0);
});

test('the list of replays names who played, leaves out the shortest, and can show one game', async (context) => {
  const { open } = await browser(context);
  const server = await serverHere({ games: ['rps', 'snake'] });
  const player = await sessionOn(server);
  await player.setName('<b>Pat</b>');
  for (const game of ['rps', 'snake', 'rps']) await (await player.play(game)).leave();
  await until(() => !sql(server.data, 'select id from worlds where ended_at is null').length);
  sql(server.data, 'update worlds set created_at = ended_at - case id when 3 then 900 else 60000 end');
  const page = await open(server.url);
  await shows(page, '#replay-1', `<b>Pat</b> Guest ${player.account.id}`);
  expect(await page.locator('#recordings h3').allTextContents()).toEqual(['Snake', 'Rock Paper Scissors']);
  await page.getByLabel('Replays of').selectOption('rps');
  await page.locator('#replay-2').waitFor({ state: 'detached' });
  expect(await page.locator('#recordings h3').allTextContents()).toEqual(['Rock Paper Scissors']);
});

test('a replay of RPS shows the hands of the last round, after a seek too', async (context) => {
  const { open } = await browser(context);
  const server = await serverHere({ games: ['rps'] });
  const seat = await (await sessionOn(server)).play('rps');
  await seat.send('play', { hand: 'paper' });
  await seat.leave();
  await until(async () => (await fetch(`${server.url}/api/replays/${seat.world}`)).ok);
  const page = await open(`${server.url}/replay/?world=${seat.world}`);
  await page.getByRole('button', { name: 'Play' }).waitFor();
  await page.getByLabel('Time').press('End');
  await shows(page, '#events', 'player: paper');
  expect(await page.locator('#events li').count()).toBe(1);
  await until(() =>
    page.evaluate(`{
      const canvas = document.querySelector('canvas');
      const { data } = canvas.getContext('2d').getImageData(0, 0, canvas.width / 2, canvas.height);
      const PAPER = 0xffc7f3fe;
      new Uint32Array(data.buffer).includes(PAPER);
    }`),
  );
});

test('the built-in games draw their own replays, and a drawing that fails gives way to the map', async (context) => {
  const { open } = await browser(context);
  const file = rolling();
  const folder = join(dirname(file), 'page');
  mkdirSync(folder);
  writeFileSync(join(folder, 'index.html'), '');
  writeFileSync(join(folder, 'replay.ts'), "export default () => { throw new Error('No ink'); };");
  const drawn = ['arena', 'arena-open', 'snake', 'snake-pit'];
  const server = await serverHere({ games: [...drawn, file] });
  const player = await sessionOn(server);
  const page = await open(server.url);
  for (const game of [...drawn, 'rolling']) {
    const seat = await player.play(game);
    await until(() => seat.time > 400);
    await seat.leave();
    await until(async () => (await fetch(`${server.url}/api/replays/${seat.world}`)).ok);
    await page.goto(`${server.url}/replay/?world=${seat.world}`);
    await replaying(page);
    await page.getByRole('button', { name: 'Play' }).waitFor();
    await page.getByLabel('Time').fill('400');
    await until(async () => (await paintedAt(page)) >= 0);
    const notices = (await page.evaluate<string[]>('notices')).filter((notice) => notice.includes('cannot draw'));
    expect(notices).toEqual(game === 'rolling' ? ['The game cannot draw this replay: No ink'] : []);
  }
});
