import { readFileSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { gameFile, serverHere, sessionOn } from '../support/process/servers.js';
import { until } from '../support/until.js';

const table = () =>
  gameFile(`import { defineGame, t } from 'tickwell';
export default defineGame({ id: 'table', name: 'Table', seats: { max: 2, bots: 2 },
  globals: { word: t.string() }, inputs: { say: { word: t.string() } } }).rules({
  on: { say(world, player, { word }) { world.globals.word = word; world.score(player, 1); } },
  bot: (me) => () => { if (me.state.globals.word !== 'first') me.send('say', { word: 'first' }); },
});`);

const listed = (session, players: number, bots: number) =>
  until(async () => (await session.worlds()).some((world) => world.players === players && world.bots === bots));

test('bots are counted apart, keep nobody out, and keep no world alive', async () => {
  const server = await serverHere({ games: [table()] });
  const [one, other] = [await sessionOn(server), await sessionOn(server)];
  const first = await one.play('table');
  await listed(one, 1, 1);
  const second = await other.play('table');
  expect([second.world, second.status]).toEqual([first.world, 'playing']);
  await listed(one, 2, 0);
  await second.leave();
  await listed(one, 1, 1);
  await first.leave();
  await until(async () => (await one.worlds()).length === 0);
});

test('a bot keeps its seat through a reload and a restart, and plays by the new code', async () => {
  const file = table();
  const server = await serverHere({ games: [file] });
  const session = await sessionOn(server, { reconnectMs: 0 });
  const seat = await session.play('table');
  await until(() => seat.state.globals.word === 'first');
  writeFileSync(file, readFileSync(file, 'utf8').replaceAll('first', 'second'));
  await server.reload();
  await until(() => seat.state.globals.word === 'second');
  await server.close();

  const back = await sessionOn(await serverHere({ games: [file], data: server.data }), { token: session.token });
  expect(await back.worlds()).toMatchObject([{ players: 1, bots: 1 }]);
  const again = await back.play('table');
  await again.send('say', { word: 'other' });
  await until(() => again.state.globals.word === 'second');
});
