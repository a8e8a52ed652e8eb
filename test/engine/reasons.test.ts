import { defineGame } from 'tickwell';
import { expect, test } from 'vitest';
import { hosted } from '../support/in-memory/hosted.js';

const base = { id: 'test', name: 'Test', seats: { max: 4 }, inputs: { go: {} } };
const xs = (count: number) => 'x'.repeat(count);

test.for([
  [xs(200), xs(200)],
  [xs(5000), xs(200)],
  ['😀'.repeat(201), '😀'.repeat(200)],
  [`${xs(199)}e\u0301`, xs(199)],
  [`${xs(197)}👩‍👩‍👧`, xs(197)],
  [`e${'\u0301'.repeat(300)}`, `e${'\u0301'.repeat(199)}`],
])('a reason is cut to 200 characters, and not inside one: %#', async ([reason, cut]) => {
  async function after(go) {
    const run = await hosted(defineGame(base).rules({ on: { go } }));
    const client = run.join();
    client.send('go');
    return { ...run, client };
  }
  expect((await after((world) => world.end(reason))).ending()).toEqual({ cause: 'finished', reason: cut });
  const { reports } = await after((world, player) => world.kick(player, reason));
  expect(reports).toContainEqual({ type: 'kicked', world: 1, player: 1, reason: cut });
  const { client } = await after(() => ({ reject: reason }));
  expect([...client.frames.at(-1).rejections.values()]).toEqual([cut]);
});

test.for([
  ['an end', (world) => world.end('Time is up'), () => {}, 'Time is up'],
  ['a kick', (world, player) => world.kick(player, 'Cheat'), () => {}, 'Cheat'],
  ['a kill', () => {}, (run) => run.tell({ type: 'stop', ending: { cause: 'killed', reason: 'Killed' } }), 'Killed'],
  ['a leave', () => {}, (run) => run.leave(1), 'undefined'],
] as const)("a text mode's close is given the reason of %s", async ([, go, then, reason]) => {
  const open = (client) => ({ receive: () => client.send('go'), close: (why) => client.write(String(why)) });
  const run = await hosted(defineGame(base).rules({ on: { go }, text: { open } }));
  const link = run.link(run.seat());
  link.send('');
  then(run);
  expect(link.output()).toEqual([reason]);
});
