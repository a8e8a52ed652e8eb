import { expect, test } from 'vitest';
import { LOBBY_GAMES } from '../fixtures/lobby-games/index.js';
import { boundClient, seatedPlayer, textPlayer } from '../support/clients/text-clients.js';
import { serverHere } from '../support/process/servers.js';
import { sharedServer } from '../support/process/shared-server.js';

const server = sharedServer({ games: ['snake', 'rps', LOBBY_GAMES] });
const BYE = 'Nice playing with you. Bye!\n';
const FIRST_POINT = /^.r score: (1-0|0-1)\n$/;

async function firstScore(udp) {
  for (;;) {
    const reply = await udp.ask('r');
    if (reply !== 'rr Tie!\n') return reply;
  }
}

const WAYS_OUT = {
  quit: ({ tcp }) => tcp.ask('quit'),
  leave: ({ tcp }) => tcp.ask('leave'),
  'a closed connection': ({ tcp }) => tcp.socket.end(),
  'a reset connection': ({ tcp }) => tcp.socket.resetAndDestroy(),
};

test.for(Object.keys(WAYS_OUT))('%s brings the farewell, and frees the seat with the score reset', async (way) => {
  const player = await seatedPlayer(server, 'rps');
  await firstScore(player.udp);
  await WAYS_OUT[way](player);
  expect(await player.udp.next()).toBe(BYE);
  const { tcp, udp, token } = await textPlayer(server);
  expect(await tcp.ask(`join ${player.world}`)).toBe('ok');
  expect(await firstScore(udp)).toMatch(FIRST_POINT);
  expect(await player.udp.settle(token)).toEqual([]);
});

test.for(Object.keys(WAYS_OUT))('%s brings the farewell of a practice world', async (way) => {
  const player = await boundClient(server);
  await player.udp.ask('r');
  await WAYS_OUT[way](player);
  expect(await player.udp.next()).toBe(BYE);
});

test('kill brings every player the farewell, and leaves them in the lobby', async () => {
  const [first, second] = [await seatedPlayer(server, 'pair'), await textPlayer(server)];
  await second.tcp.ask(`join ${first.world}`);
  expect(await first.tcp.ask(`kill ${first.world}`)).toBe('ok');
  for (const { tcp, udp, token } of [first, second]) {
    expect(await udp.settle(token)).toEqual(['Farewell\n']);
    expect(await tcp.ask('leave')).toBe('err Not_in_a_world');
  }
});

test('a quit right behind the first datagram still gets its rounds, and then the farewell', async () => {
  const { tcp, udp, token } = await boundClient(server);
  udp.send('rp');
  const early = await udp.settle(token);
  await tcp.ask('quit');
  expect([...early, ...(await udp.upTo(BYE))].map((datagram) => datagram[1])).toEqual(['r', 'p', BYE[1]]);
});

test('a practice world needs no sign-in, is private and unlisted, and takes no world id', async () => {
  const { tcp } = await textPlayer(server);
  const before = await tcp.run('rps');
  const listed = await tcp.askAll('worlds');
  for (const { udp } of [await boundClient(server), await boundClient(server)])
    expect(await firstScore(udp)).toMatch(FIRST_POINT);
  expect(await tcp.askAll('worlds')).toEqual(listed);
  expect(await tcp.run('rps')).toBe(before + 1);
});

test('a practice world goes with its player, and the next datagram gets a new one', async () => {
  const { tcp, udp } = await boundClient(server);
  await firstScore(udp);
  expect(await tcp.ask('leave')).toBe('ok');
  expect(await udp.next()).toBe(BYE);
  expect(await firstScore(udp)).toMatch(FIRST_POINT);
});

test('signing in keeps the practice world, and a join leaves it', async () => {
  const { tcp, udp } = await boundClient(server);
  await firstScore(udp);
  await tcp.ask('auth luigi OkeyDokey');
  expect(await firstScore(udp)).toMatch(/score: (2-0|1-1|0-2)/);
  expect(await tcp.ask(`join ${await tcp.run('pair')}`)).toBe('ok');
  expect(await udp.next()).toBe(BYE);
  expect(await udp.ask('r')).toBe('echo r');
});

test('where rps is not served, practice is of another game with a text mode', async () => {
  const { udp } = await boundClient(await serverHere({ games: [LOBBY_GAMES], demo: false }));
  expect(await udp.ask('r')).toBe('echo r');
});

test('binary junk reaches the game as text, and breaks nothing', async () => {
  const { udp } = await boundClient(server);
  udp.send('', Uint8Array.of(0, 255, 0xe2, 's'.charCodeAt(0), 0xf0, 0x9f), 'p');
  expect([(await udp.next())[1], (await udp.next())[1]]).toEqual(['s', 'p']);
});

test('a kicked player gets the farewell and the reason', async () => {
  const { tcp, udp } = await seatedPlayer(server, 'pair');
  udp.send('kick');
  expect(await udp.upTo('err')).toEqual(['Farewell\n', 'err Out_you_go\n']);
  expect(await tcp.ask('leave')).toBe('err Not_in_a_world');
});

test('an exception in a text mode unseats its own player, and no other', async () => {
  const [first, second] = [await seatedPlayer(server, 'pair'), await textPlayer(server)];
  await second.tcp.ask(`join ${first.world}`);
  expect(await first.udp.ask('stumble')).toBe("err The_game's_text_mode_failed:_the_text_mode_stumbled\n");
  expect(await first.tcp.ask('leave')).toBe('err Not_in_a_world');
  expect(await second.udp.ask('hello')).toBe('echo hello');
});
