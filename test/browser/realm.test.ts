import { join } from 'node:path';
import type { Page } from 'playwright-core';
import { expect, test } from 'vitest';
import { browser, PHONE, press, rename, shows } from '../support/browser/browser.js';
import { editedGame } from '../support/process/edited-game.js';
import { edit } from '../support/process/projects.js';
import { serverProcess, tickwell } from '../support/process/servers.js';

/** Its page lets the test look at its seat and its camera, notices stay on the screen, and midnight never comes. */
const copyOfRealm = () =>
  editedGame(
    'examples/realm',
    [
      'town/page/stage.ts',
      '  const { scale } = camera;',
      '  const { scale } = camera; Object.assign(window, { seat, camera });',
    ],
    ['town/page/notices.ts', 'SHOWN_MS = 4000', 'SHOWN_MS = 600_000'],
    ['town/daily-reward.ts', 'DAY_MS = 86_400_000', 'DAY_MS = 1e13'],
  );

const holds = (page: Page, condition: string) => page.waitForFunction(condition);
const isIn = (page: Page, game: string) => holds(page, `window.seat?.schema.id === '${game}'`);

/** Presses a tile that is on the screen, with a finger if the page has a touch screen. */
async function pressTile(page: Page, column: number, line: number) {
  // A panel that has just opened or closed moves the camera in the next frame.
  await page.evaluate('new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)))');
  const { x, y, scale } = await page.evaluate<{ x: number; y: number; scale: number }>('camera');
  const position = { x: (column + 0.5 - x) * scale, y: (line + 0.5 - y) * scale };
  const canvas = page.locator('canvas');
  await ((await page.evaluate('navigator.maxTouchPoints')) ? canvas.tap({ position }) : canvas.click({ position }));
}

async function walkTo(page: Page, column: number, line: number) {
  await pressTile(page, column, line);
  await holds(page, `seat.mine.heroes.some(({ x, y }) => Math.hypot(x - ${column}.5, y - ${line}.5) < 0.1)`);
}

test('a desktop and a phone make a party, go through the door together, reload there, and come back', async (context) => {
  const { open } = await browser(context);
  const realm = copyOfRealm();
  const server = await serverProcess('--games', realm);
  const ann = await open(`${server.url}/games/town/`);
  const bob = await open(`${server.url}/games/dungeon/`, { ...PHONE, deviceScaleFactor: 1 });
  for (const [page, name] of [
    [ann, 'Ann'],
    [bob, 'Bob <b>'],
  ] as const) {
    await shows(page, '#bag', '125 coins');
    await rename(page, name);
    await press(page, 'Party');
  }

  await press(ann, 'Make a party');
  await shows(ann, '#party-code', /\w/);
  await bob.getByLabel('Party code').fill(await ann.innerText('#party-code'));
  await press(bob, 'Join');
  await shows(ann, '#members', 'Bob <b>');
  await bob.getByLabel('Message').fill('I have <i>no</i> key');
  await press(bob, 'Say');
  await shows(ann, '#chat', 'Bob <b>: I have <i>no</i> key');
  for (const page of [ann, bob]) await press(page, 'Party');

  await walkTo(ann, 4, 5);
  for (const _ of [1, 2]) await press(ann, 'Buy for 20');
  await shows(ann, '#bag', '2 keys');
  await Promise.all([walkTo(ann, 12, 3), walkTo(bob, 11, 3)]);
  await walkTo(bob, 11, 1);
  for (const page of [ann, bob]) await shows(page, '#notices', 'The door stays shut. Bob <b> has no key');

  await press(ann, 'Trade');
  await ann.locator('#give').getByLabel('keys').fill('1');
  await ann.locator('#want').getByLabel('coins').fill('20');
  await ann.getByLabel('Trade with').selectOption('Bob <b>');
  await press(ann, 'Offer');
  await press(bob, 'Accept');
  await shows(bob, '#notices', 'The trade is done');

  await ann.keyboard.down('ArrowUp');
  for (const page of [ann, bob]) await isIn(page, 'dungeon');
  await ann.keyboard.up('ArrowUp');
  const [world, invite] = await ann.evaluate<[number, string]>('[seat.world, seat.invite]');
  await ann.reload();
  await bob.goto(`${server.url}/invite/${invite}`);
  for (const page of [ann, bob]) {
    await isIn(page, 'dungeon');
    expect(await page.evaluate('[seat.world, seat.state.heroes.length]')).toEqual([world, 2]);
    await shows(page, '#bag', /^105 coins$/);
  }

  for (const page of [ann, bob]) {
    await pressTile(page, 1, 1);
    await isIn(page, 'town');
  }
  await holds(ann, 'seat.state.heroes.length === 2');

  await walkTo(ann, 19, 5);
  await ann.getByLabel('Guild name').fill('Owls');
  await press(ann, 'Found or join');
  await ann.locator('#bank-goods').getByLabel('coins').fill('40');
  await press(ann, 'Deposit');
  await shows(ann, '#statement', 'holds 40 coins');

  const map = join(realm, 'maps/town.json');
  edit(map, '"type": "bank"', '"type": "bnak"');
  expect(await tickwell('reload', '--data', server.data).exited).toMatchObject({
    code: 1,
    all: expect.stringContaining('maps/town.json: object 4 has the class "bnak"'),
  });
  edit(map, '"type": "bnak"', '"type": "bank"');
  edit(map, '"type": "path"', '"type": "flowers"');
  const colourOfPath = `document.querySelector('canvas').getContext('2d')
    .getImageData((11.05 - camera.x) * camera.scale, (6.05 - camera.y) * camera.scale, 1, 1).data.join()`;
  await holds(bob, `${colourOfPath} === '214,190,140,255'`);
  expect((await tickwell('reload', '--data', server.data).exited).code).toBe(0);
  await holds(bob, `/^10\\d,16\\d,7\\d/.test(${colourOfPath})`);
});
