import { expect, test } from 'vitest';
import { boundClient, logged } from '../support/clients/text-clients.js';
import { gameFile, serverHere, serverProcess } from '../support/process/servers.js';

const games = () => [
  gameFile(`import { defineGame } from 'tickwell';
  export default defineGame({ id: 'talker', name: 'Talker', seats: { max: 1 }, inputs: { end: {} } }).rules({
    on: { end: (world) => world.end('Time is up') },
    text: { open: (client) => ({
      receive(datagram) {
        const [order, count] = datagram.split(' ');
        if (order === 'throw') throw new Error('tongue-tied');
        if (order === 'end') client.send('end');
        if (order === 'log') for (let i = 1; i <= count; i++) client.log('note ' + i);
        if (count) client.write(order.repeat(count));
      },
      close: (reason) => client.write('Bye: ' + reason),
    }) },
  });`),
];

test("a text mode's exception is logged with its stack on lines of their own", async () => {
  const server = await serverProcess('--games', games()[0]);
  (await boundClient(server)).udp.send('throw');
  await logged(server, 'game.ts:7');
  expect(server.log()).toMatch(
    /^Error: \[UDP\] Client 1 at \S+: The game's text mode failed: tongue-tied\n {2}Error: tongue-tied\n +at .*game\.ts:7:/m,
  );
});

test('a write that no datagram can hold is an error, counted in bytes', async () => {
  const { udp } = await boundClient(await serverHere({ games: games(), demo: false }));
  expect(await udp.ask('x 9000')).toHaveLength(9000);
  expect(await udp.ask('é 35000')).toBe(
    "err The_game's_text_mode_failed:_A_datagram_holds_at_most_65507_bytes,_not_70000._Write_it_in_parts\n",
  );
});

test('a player whose world the game ends gets the farewell and the reason', async () => {
  const { udp } = await boundClient(await serverHere({ games: games(), demo: false }));
  udp.send('end');
  expect(await udp.upTo('err')).toEqual(['Bye: Time is up', 'err Time_is_up\n']);
});

test('a client cannot flood the log through a text mode', async () => {
  const server = await serverHere({ games: games(), demo: false });
  await (await boundClient(server)).udp.ask('log 500');
  expect(server.log()).toMatch(/: note 20\n.*Further lines about this client are left out/s);
  expect(server.log().match(/: note /g).length).toBeLessThan(100);
});
