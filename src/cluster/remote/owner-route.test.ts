import { expect, test } from 'vitest';
import { ManualClock } from '../../../test/support/in-memory/manual-clock.js';
import { decodeStored, encodeStored } from '../../world/journal/records.js';
import { Peer } from '../bus/peer.js';
import { OwnerRoute } from './owner-route.js';

/** A route to an owner that is this far away, and whose world ticks every 40 ms. */
async function routeOver(roundTripMs: number) {
  const clock = new ManualClock();
  let start = 0;
  const packets: [at: number, inputs: number][] = [];
  function send(bytes: Uint8Array) {
    const batch = decodeStored<unknown[][]>(bytes);
    for (const [type, asked] of batch)
      if (type === '?') clock.after(roundTripMs, () => owner.receive(encodeStored([['!', asked]])));
    const inputs = batch.filter(([type]) => type === 'input').length;
    if (inputs) packets.push([clock.now() - start, inputs]);
  }
  const owner = new Peer(1, {}, { clock }, () => ({ isUp: true, backlog: 0, send }));
  const route = new OwnerRoute(owner, 0, 40, clock);
  route.noteLastCall(30);
  await clock.run(100);
  start = clock.now();
  /** One input each millisecond. */
  async function play(ms: number, forTick = true) {
    for (let i = 0; i < ms; i++) {
      route.sendInput(1, 1, new Uint8Array(4), forTick);
      await clock.run(1);
    }
  }
  return { route, packets, play };
}

test('inputs for a tick leave in one packet, a round trip before the last call', async () => {
  const { route, packets, play } = await routeOver(3);
  for (let tick = 0; tick < 2; tick++) {
    route.noteLastCall(30);
    await play(40);
  }
  expect(packets).toEqual([
    [25, 25],
    [65, 40],
  ]);
});

test('when frames stop coming, inputs wait for one more tick, and then 5 ms', async () => {
  const { route, packets, play } = await routeOver(3);
  route.noteLastCall(30);
  await play(75);
  expect(packets.map(([at]) => at)).toEqual([25, 65, 70, 75]);
});

test.for([
  { why: 'the owner is too far away', roundTripMs: 50, lastCallMs: 30 },
  { why: 'the owner names no last call', roundTripMs: 3, lastCallMs: undefined },
])('inputs wait only 5 ms if $why', async ({ roundTripMs, lastCallMs }) => {
  const { route, packets, play } = await routeOver(roundTripMs);
  route.noteLastCall(lastCallMs);
  await play(15);
  expect(packets.map(([at]) => at)).toEqual([5, 10, 15]);
});

test('an input that is answered at once leaves after 1 ms, with those that wait', async () => {
  const { route, packets, play } = await routeOver(3);
  route.noteLastCall(30);
  await play(10);
  await play(1, false);
  expect(packets).toEqual([[11, 11]]);
});
