import { expect, test } from 'vitest';
import { LASTING_GAMES } from '../fixtures/lasting-games/index.js';
import { boundClient, tcpClient, textPlayer } from '../support/clients/text-clients.js';
import { sessionOn } from '../support/process/servers.js';
import { sharedServer } from '../support/process/shared-server.js';
import { until } from '../support/until.js';

const server = sharedServer({ games: [LASTING_GAMES] });

const idIn = (reply: string) => Number(/^world (\d+)$/.exec(reply)[1]);
const worldWith = async (id: number) => (await server.worlds({ after: id - 1, limit: 1 }))[0];

/** Reads up to the first line that starts so, and returns it. */
async function lineFrom(tcp, start: string) {
  for (;;) {
    const line = await tcp.next();
    if (line.startsWith(start)) return line;
  }
}

/** The reply to a command, without the events around it. */
const replyTo = async (tcp, command: string) =>
  (await tcp.askAll(command)).filter((line) => !line.startsWith('event '));

test('visit makes the world of a key with its options, and an SDK client finds the same one', async () => {
  const { tcp, udp } = await textPlayer(server);
  const id = idIn(await tcp.ask('visit vault guild-7 rate=4'));
  await server.send({ game: 'vault', key: 'guild-7' }, 'deposit', { gold: 5 });
  expect(await udp.ask('look')).toBe('5 gold\n');
  const seat = await (await sessionOn(server)).play('vault', { key: 'guild-7', options: { rate: 9 } });
  expect(seat).toMatchObject({ world: id, options: { rate: 4 } });
  expect(await tcp.askAll('worlds')).not.toContain(`world ${id};vault`);
});

test.for([
  ['the_old_mill', 'the old mill'],
  ['_padded_', 'padded'],
  ['Cafe\u0301', 'Café'],
  ['金庫_🙂', '金庫 🙂'],
  ['خزنة', 'خزنة'],
  ['a=b', 'a=b'],
  ['__proto__', 'proto'],
  ['constructor', 'constructor'],
])('visit vault %s leads to the key %j', async ([typed, key]) => {
  const { tcp } = await boundClient(server);
  await tcp.ask('guest');
  expect(await worldWith(idIn(await tcp.ask(`visit vault ${typed}`)))).toMatchObject({ game: 'vault', key });
});

test('a visit that is refused says why, makes no world and keeps the seat', async () => {
  const [stranger, { tcp, udp }] = [await tcpClient(server), await textPlayer(server)];
  expect(await stranger.ask('visit vault a')).toBe('err Not_authenticated');
  await tcp.ask('visit inn annex');
  const before = (await server.worlds()).length;
  const badKey = "err A_world's_key_must_be_one_line_of_text,_of_1_to_100_characters";
  for (const [command, reply] of [
    ['visit', 'err A_game_id_is_required'],
    ['visit attic a', 'err Unknown_game_id_attic'],
    ['visit vault', 'err A_key_is_required'],
    ['visit vault ___', badKey],
    [`visit vault ${'k'.repeat(101)}`, badKey],
    ['visit vault a\u202eb', badKey],
    ['visit vault two words', 'err Invalid_option_words'],
    ['visit vault semi;colon', 'err Invalid_option_colon'],
    ['visit inn cellar', 'err Players_can_enter_only_these_worlds_of_inn:_main,_annex'],
    ['visit cave a', 'err Only_the_game_itself_takes_players_to_a_world_of_cave'],
  ])
    expect(await tcp.ask(command), command).toBe(reply);
  expect(await server.worlds()).toHaveLength(before);
  expect(await udp.ask('look')).toBe('inn\n');
});

test('quit and a closed connection keep a kept seat, and leave gives it up', async () => {
  const { tcp, name } = await textPlayer(server);
  expect([await (await tcpClient(server)).ask('myworlds'), await tcp.ask('myworlds')]).toEqual([
    'err Not_authenticated',
    'err No_kept_seats',
  ]);
  const id = idIn(await tcp.ask('visit letters slow_game'));
  const friend = await (await sessionOn(server)).play('letters', { key: 'slow game' });
  const heard = (count: number) => until(() => friend.state.globals.log.length === count);
  expect(await tcp.ask('quit')).toBe('ok');
  await heard(1);

  const comeBack = async () => {
    const again = (await boundClient(server)).tcp;
    await again.ask(`auth ${name} secret`);
    expect(await again.askAll('myworlds')).toEqual([`myworld ${id};letters;slow_game;Waiting`]);
    expect(await again.ask(`join ${id}`)).toBe('ok');
    return again;
  };
  (await comeBack()).socket.destroy();
  await heard(3);
  const last = await comeBack();
  expect([await last.ask('leave'), await last.ask('myworlds')]).toEqual(['ok', 'err No_kept_seats']);
  await heard(5);
  expect(friend.state.globals.log).toEqual(['1 away', '1 back with 0', '1 away', '1 back with 0', '1 left']);
});

test('myworlds gives each seat one line whatever its key, and an event tells of a new note', async () => {
  const { tcp, name } = await textPlayer(server);
  const [own, other] = [await sessionOn(server), await sessionOn(server)];
  await own.signIn(name, 'secret');
  const unnamed = await own.play('letters', { private: true });
  const odd = await own.play('letters', { key: 'a;b  ключ' });
  const theirs = await other.join(odd.invite);
  await tcp.ask('events on');
  await theirs.send('move');
  expect(await lineFrom(tcp, 'event myworlds')).toBe('event myworlds');
  expect(await replyTo(tcp, 'myworlds')).toEqual([
    `myworld ${odd.world};letters;a_b__ключ;Your_move`,
    `myworld ${unnamed.world};letters;;Waiting`,
  ]);
  expect(await replyTo(tcp, `join ${odd.world}`)).toEqual(['ok']);
});

test("a text client follows a transfer, and its datagrams then go to the new world's text mode", async () => {
  const { tcp, udp } = await textPlayer(server);
  const inn = idIn(await tcp.ask('play inn'));
  await tcp.ask('events on');
  udp.send('go');
  expect(await lineFrom(tcp, 'event left')).toBe(`event left;${inn};You_have_moved_to_another_world`);
  const cave = Number((await tcp.next()).slice('event seated;'.length));
  expect(await worldWith(cave)).toMatchObject({ game: 'cave', players: 1 });
  expect(await udp.ask('look')).toBe('cave\n');
});

test('party commands make, join, show, thin and leave a party, with events', async () => {
  const [ann, bob] = [await textPlayer(server), await textPlayer(server)];
  const [heading, own] = await ann.tcp.askAll('party');
  expect(heading).toMatch(/^party [A-Z2-9]{10}$/);
  expect(own).toMatch(new RegExp(`^member \\d+;${ann.name};leader;here$`));
  await ann.tcp.ask('events on');
  const code = heading.slice('party '.length);
  const joined = await bob.tcp.askAll(`party join ${code.slice(0, 5).toLowerCase()} -${code.slice(5)}`);
  expect(joined).toEqual([heading, own, expect.stringContaining(`;${bob.name};member;here`)]);
  expect(await lineFrom(ann.tcp, 'event party')).toBe('event party;2');

  const [annId, bobId] = joined.slice(1).map((line) => /\d+/.exec(line)[0]);
  expect(await bob.tcp.ask('party say well_met;  ok 🙂')).toBe('ok');
  expect(await lineFrom(ann.tcp, 'event party')).toBe(`event partychat;${bobId};${bob.name};well_met_ok_🙂`);
  expect(await bob.tcp.ask(`party remove ${annId}`)).toBe('err Only_the_leader_can_remove_a_member');
  await bob.tcp.ask('events on');
  expect(await replyTo(ann.tcp, `party remove ${bobId}`)).toEqual(['ok']);
  expect(await lineFrom(bob.tcp, 'event party')).toBe('event party;0');
  expect(await replyTo(ann.tcp, 'party leave')).toEqual(['ok']);
  expect(await replyTo(bob.tcp, `party join ${code}`)).toEqual(['err The_code_is_wrong,_or_its_party_has_ended']);
});

test('a party hears that a member has deleted their account', async () => {
  const [ann, bob] = [await textPlayer(server), await textPlayer(server)];
  await bob.tcp.askAll(`party join ${(await ann.tcp.askAll('party'))[0].slice('party '.length)}`);
  await bob.tcp.ask('events on');
  expect(await ann.tcp.ask('unregister secret')).toBe('ok');
  await expect.poll(() => bob.tcp.unread, { timeout: 10_000 }).toContain('event party;1');
});

test('a wrong party command says what is wrong', async () => {
  const tcp = await tcpClient(server);
  expect([await tcp.ask('party'), await tcp.ask('guest')]).toEqual(['err Not_authenticated', 'ok']);
  for (const [command, reply] of [
    ['party dance', 'err Unknown_command'],
    ['party join', 'err A_party_code_is_required'],
    ['party leave', 'err Not_in_a_party'],
    ['party say hello', 'err Not_in_a_party'],
    ['party remove', 'err An_account_id_is_required'],
    ['party remove Bob', 'err Invalid_account_id_Bob'],
  ])
    expect(await tcp.ask(command), command).toBe(reply);
  await tcp.askAll('party');
  expect(await tcp.ask('party remove 999999')).toBe('err Account_999999_is_not_in_the_party');
});

test('a member on the text protocol follows its leader into a world, and on through a transfer', async () => {
  const [leader, { tcp, udp }] = [await sessionOn(server), await textPlayer(server)];
  await tcp.askAll(`party join ${(await leader.party()).code}`);
  await tcp.ask('events on');
  const seat = await leader.play('inn', { key: 'annex' });
  expect(await lineFrom(tcp, 'event seated')).toBe(`event seated;${seat.world}`);
  expect(await udp.ask('look')).toBe('inn\n');

  await seat.send('go', {});
  await until(() => leader.seat?.schema.id === 'cave');
  expect(await lineFrom(tcp, 'event seated')).toBe(`event seated;${leader.seat.world}`);
  expect(await udp.ask('look')).toBe('cave\n');
});

test('a leader on the text protocol brings its party, unless that is too large', async () => {
  const { tcp } = await textPlayer(server);
  const code = (await tcp.askAll('party'))[0].slice('party '.length);
  const friends = [await sessionOn(server), await sessionOn(server)];
  for (const friend of friends) await friend.joinParty(code);
  expect([await tcp.ask('visit letters crowd'), await tcp.ask('queue doubles')]).toEqual([
    'err A_world_of_letters_has_2_seats,_and_your_party_has_3',
    'err A_team_of_doubles_has_2,_and_your_party_has_3',
  ]);
  const id = idIn(await tcp.ask('visit vault crowd'));
  await until(() => friends.every(({ seat }) => seat));
  expect(friends.map(({ seat }) => seat.world)).toEqual([id, id]);
});
