import { defineGame, t } from 'tickwell';
import { expect, test } from 'vitest';
import { LOBBY_GAMES } from '../fixtures/lobby-games/index.js';
import { logged, seatedPlayer } from '../support/clients/text-clients.js';
import { lobbyInMemory } from '../support/in-memory/lobby.js';
import { gameFile, serverHere, sessionOn } from '../support/process/servers.js';

const BRITTLE = `
  import { defineGame, t } from 'tickwell';
  const failIn = (rule) => (world) => {
    if (world.options.rule === rule && (rule !== 'tick' || world.globals.primed)) throw new Error('bad ' + rule);
  };
  export default defineGame({
    id: 'brittle', name: 'Brittle', tickMs: 20, seats: { max: 4 },
    options: { rule: t.string().default('') }, globals: { primed: t.boolean() }, inputs: { prime: {} },
  }).rules({
    onError: 'end', start: failIn('start'), join: failIn('join'), tick: failIn('tick'), leave: failIn('leave'),
    outside: { admit: (arrival) => failIn('admit')(arrival) ?? {} },
    on: { prime(world) { world.globals.primed = true; } },
  });`;

test("with onError: 'end', an exception stops its world alone, and all in it are told and stay in the lobby", async () => {
  const server = await serverHere({ games: [LOBBY_GAMES], hosts: 1, demo: false });
  const [texter, bystander] = [await seatedPlayer(server, 'pair'), await seatedPlayer(server, 'pair')];
  const [player, spectator] = [await sessionOn(server), await sessionOn(server)];
  const seats = [await player.join(texter.world), await spectator.join(texter.world, { spectate: true })];
  await texter.tcp.ask('events on');

  expect(await seats[0].send('order', { order: 'throw' })).toMatchObject({ ok: false });
  for (const { closed } of seats)
    expect(await closed).toEqual({ code: 'crashed', message: 'The game failed: the roof fell in' });
  expect(await texter.udp.next()).toBe('err The_game_failed:_the_roof_fell_in\n');
  expect(await texter.tcp.askAll('worlds')).toEqual([
    'event left;1;The_game_failed:_the_roof_fell_in',
    'event ended;1;The_game_failed:_the_roof_fell_in',
    'world 2;pair',
  ]);
  expect(server.log()).toMatch(/World 1 \(pair\) stopped.*the roof fell in[\s\S]*lobby-game\.ts:\d+/);

  expect(await bystander.udp.ask('hello')).toBe('echo hello');
  expect(await (await player.join(bystander.world)).send('roll', { pips: 6 })).toEqual({ ok: true });
  expect(await texter.tcp.askAll('run pair')).toContain('world 3');
});

test("with onError: 'end', an exception in any other rule is told too, and leaves no world behind", async () => {
  const server = await serverHere({ games: [gameFile(BRITTLE)], demo: false });
  const [session, other] = [await sessionOn(server), await sessionOn(server)];
  const play = (rule: string, who = session) => who.play('brittle', { options: { rule } });
  for (const rule of ['start', 'admit', 'join']) {
    await expect(play(rule)).rejects.toMatchObject({
      code: 'game-failed',
      message: expect.stringContaining(rule === 'admit' ? 'could not check your admission' : `bad ${rule}`),
    });
    await logged(server, `Error: bad ${rule}`);
    expect(server.log()).toMatch(new RegExp(`Error: bad ${rule}\\n.*game\\.ts:\\d+`));
  }

  const ticking = await play('tick');
  void ticking.send('prime');
  expect(await ticking.closed).toEqual({ code: 'crashed', message: 'The game failed: bad tick' });

  const [leaver, stayer] = [await play('leave'), await play('leave', other)];
  await leaver.leave();
  expect(await stayer.closed).toEqual({ code: 'crashed', message: 'The game failed: bad leave' });
  expect(await session.worlds()).toEqual([]);
});

const fussy = defineGame({
  id: 'fussy',
  name: 'Fussy',
  seats: { max: 4 },
  options: { ends: t.boolean().default(false) },
}).rules({
  start: (world) => world.options.ends && world.end('Nope'),
  outside: { admit: ({ request }) => (request ? { reject: request } : {}) },
});

test('a world that ends in its start gives the reason to whoever asked for it', async () => {
  const server = await lobbyInMemory(fussy);
  const session = await server.session();
  const options = { ends: true };
  await session.register('asker', 'secret');
  await expect(session.play('fussy', { options })).rejects.toMatchObject({
    code: 'join-refused',
    message: 'Join refused: Nope',
  });
  await expect(session.run('fussy', options)).rejects.toMatchObject({ code: 'finished', message: 'Nope' });
  await logged(server, 'World 2');
  expect(server.log().match(/^World.*/gm)).toEqual(['World 1 (fussy) ended: Nope', 'World 2 (fussy) ended: Nope']);
  expect(await session.worlds()).toEqual([]);
});

test("play does not take a game's own refusal for closed seats", async () => {
  const server = await lobbyInMemory(fussy);
  await (await server.session()).play('fussy');
  const refused = (await server.session()).play('fussy', { request: 'Seats are closed' });
  await expect(refused).rejects.toMatchObject({ code: 'join-refused' });
  expect(server.log()).not.toContain('World 2');
});
