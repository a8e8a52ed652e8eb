import { expect, test } from 'vitest';
import { RANKED_GAMES } from '../fixtures/ranked-games/index.js';
import { boundClient, tcpClient, textPlayer } from '../support/clients/text-clients.js';
import { sessionOn } from '../support/process/servers.js';
import { sharedServer } from '../support/process/shared-server.js';
import { until } from '../support/until.js';

const server = sharedServer({ games: [RANKED_GAMES] });

test('a guest plays with options, is ranked, and keeps the rank on registering', async () => {
  const { tcp, udp } = await boundClient(server);
  expect(await tcp.ask('top duel')).toBe('err Nobody_is_ranked');
  expect([await tcp.ask('play duel'), await tcp.ask('guest Zoë_B')]).toEqual(['err Not_authenticated', 'ok']);
  const world = Number((await tcp.ask('play duel rounds=5 mode=very_wild')).slice('world '.length));
  const listed = await (await sessionOn(server)).worlds();
  expect(listed).toMatchObject([{ id: world, options: { rounds: 5, mode: 'very wild' } }]);
  expect(await tcp.ask('rank duel')).toBe('err Not_ranked');
  udp.send('12');
  await until(async () => (await tcp.ask('rank duel')) === 'rank 1;Zoë_B;12;1;guest');
  expect([await tcp.ask('register Zoe secret'), await tcp.ask('top duel')]).toEqual(['ok', 'rank 1;Zoe;12;1;member']);
});

test('a private world makes no events, and is entered and watched by its invite', async () => {
  const [host, friend, watcher] = [await textPlayer(server), await textPlayer(server), await textPlayer(server)];
  await watcher.tcp.ask('events on');
  const world = await host.tcp.ask('private duel');
  const [id, code] = [world.slice(6), (await host.tcp.ask('invite')).slice(7)];
  expect(await friend.tcp.ask(`join ${id}`)).toBe(`err Unknown_world_id_${id}`);
  expect(await friend.tcp.ask(`enter ${code}`)).toBe(world);
  const lines = await watcher.tcp.askAll(`watch ${code}`);
  expect(lines.filter((line) => !line.startsWith('event ended'))).toEqual([`event spectating;${id}`, world]);
});

test('the queue seats a text player with one of the SDK, and they chat', async () => {
  const { tcp, name } = await textPlayer(server);
  expect([await tcp.ask('queue duel'), await tcp.ask('unqueue'), await tcp.ask('queue')]).toEqual([
    'ok',
    'ok',
    'err Not_in_the_queue',
  ]);
  await tcp.ask('queue duel');
  expect(await tcp.ask('queue')).toMatch(/^queued 1;2;\d+;1000;\d+$/);
  const session = await sessionOn(server);
  await session.setName('Ο Ναύτης');
  const seat = await session.queue('duel');
  await until(() => seat.state.people.length === 2);
  const heard = [];
  seat.onChat(({ from, text }) => heard.push(`${from.name}: ${text}`));
  await seat.say('unheard');
  await tcp.ask('say good_luck  🙂');
  await until(() => heard.length === 2);
  expect(heard[1]).toBe(`${name}: good luck 🙂`);
  await tcp.ask('events on');
  const chat = async () => (await tcp.askAll('events on')).filter((line) => line.startsWith('event chat'));
  const { id } = session.account;
  await seat.say('a;b\nok');
  expect(await chat()).toEqual([`event chat;${id};Ο_Ναύτης;a_b_ok`]);
  await tcp.askAll(`mute ${id}`);
  await seat.say('muted');
  await tcp.askAll(`unmute ${id}`);
  await seat.say('back');
  expect(await chat()).toEqual([`event chat;${id};Ο_Ναύτης;back`]);
});

test('an account changes its password, signs out, and is deleted', async () => {
  const [here, away] = [await tcpClient(server), await tcpClient(server)];
  await here.ask('register Waluigi one');
  await away.ask('auth Waluigi one');
  expect(await here.ask('password one two')).toBe('ok');
  expect(await away.ask('run duel')).toBe('err Permission_denied');
  expect([await away.ask('auth Waluigi two'), await away.ask('signout')]).toEqual(['ok', 'ok']);
  await away.ask('auth Waluigi two');
  expect([await away.ask('signout everywhere'), await here.ask('signout')]).toEqual(['ok', 'err Not_authenticated']);
  await here.ask('auth Waluigi two');
  expect([await here.ask('unregister one'), await here.ask('unregister two')]).toEqual([
    'err Authentication_failed',
    'ok',
  ]);
  expect(await here.ask('auth Waluigi two')).toBe('err Authentication_failed');
});

test.each([
  ['play', 'A_game_id_is_required'],
  ['play chess', 'Unknown_game_id_chess'],
  ['play duel rounds', 'Invalid_option_rounds'],
  ['play duel rounds=many', 'options.rounds_'],
  ['play duel constructor=1', 'options_has_no_field'],
  ['queue sprint', 'The_game_sprint_has_no_queue'],
  ['enter', 'An_invite_code_is_required'],
  ['enter abcdef', 'The_invite_is_wrong'],
  ['enter 12', '"12"_is_no_invite'],
  ['watch x', 'Invalid_world_id_x'],
  ['invite', 'Not_in_a_world'],
  ['say hello', 'Not_in_a_world'],
  ['mute bob', 'Invalid_account_id_bob'],
  ['guest', 'Already_authenticated'],
  ['password secret', 'Missing_new_password'],
])('%s is refused', async (command, message) => {
  expect(await (await textPlayer(server)).tcp.ask(command)).toContain(`err ${message}`);
});
