import { EventEmitter } from 'node:events';
import { expect, test } from 'vitest';
import { ManualClock } from '../../../test/support/in-memory/manual-clock.js';
import { RemoteSeatings } from './remote-seatings.js';
import { WorldList } from './world-list.js';

function gateway() {
  const notes = new Map();
  const peers = Object.assign(new EventEmitter(), {
    onNote: (type, handler) => notes.set(type, handler),
    onQuestion() {},
    clock: new ManualClock(),
  });
  const hear = (type, ...note) => notes.get(type)(...note);
  const list = new WorldList(peers, undefined);
  const seatings = new RemoteSeatings(peers, list);
  const listed = (peer, fence, players) =>
    hear('listed', peer, 7, fence, { terms: { invite: 'x' }, info: { players, options: {} } }, [], true);
  return { hear, list, seatings, listed, clock: peers.clock };
}

test('a gateway drops every message whose fencing number is below the highest that it has seen', async () => {
  const { hear, list, seatings, listed } = gateway();
  /** An owner that seats whoever asks. */
  const owner = () => ({
    tell() {},
    async ask(_type, world, fence, { visit: attachment, stay: seatRequest }) {
      hear('running', this, world, fence, attachment, {
        epoch: fence,
        bundle: 'a',
        facts: { schema: {} },
        options: {},
      });
      hear('seated', this, world, fence, seatRequest, 'player', 1);
    },
  });
  const [old, next] = [owner(), owner()];
  const seen = [];
  const session = {
    hear: ({ text }) => seen.push(text),
    client: { seated() {}, unseated: ({ code }) => seen.push(code) },
  };

  listed(old, 3, 1);
  const seating = seatings.of(list.get(7));
  await seating.enter(session, { account: 1 }, {});
  seating.world.on('frame', (frame) => seen.push(frame));
  hear('frame', old, 7, 3, 'before');
  listed(next, 4, 2);

  listed(old, 3, 9);
  hear('frame', old, 7, 3, 'stale');
  hear('chat', old, 7, 3, { text: 'stale' });
  hear('unseated', old, 7, 3, 2, { code: 'kicked' });
  hear('unlisted', old, 7, 3, { cause: 'killed', reason: 'stale' });
  hear('frame', next, 7, 4, 'after');
  expect(seen).toEqual(['before', 'after']);
  expect([list.get(7).owner === next, list.get(7).summary.info.players, seating.world.epoch]).toEqual([true, 2, 4]);
});

test('a seat that a new owner gives to a spectator who has left meanwhile is given back', async () => {
  const { hear, list, seatings, listed, clock } = gateway();
  const sitting = new Set();
  const admissions = [];
  /** An owner whose game takes its time to admit. */
  const owner = () => ({
    async ask(type, world, fence, about) {
      if (type === 'leave') return sitting.delete(about);
      await new Promise((admit) => admissions.push(admit));
      sitting.add(about.stay);
      hear('seated', this, world, fence, about.stay, 'waiting', undefined);
    },
  });
  const session = { client: { seated() {}, unseated() {} } };
  listed(owner(), 0, 1);
  const seating = seatings.of(list.get(7));
  const entering = seating.enter(session, { account: 1 }, {});
  admissions.shift()();
  await entering;

  sitting.clear();
  listed(owner(), 1, 1);
  await seating.vacate(session.seat, {});
  admissions.shift()();
  await clock.run(0);
  expect([sitting.size, session.seat]).toEqual([0, undefined]);
  expect(seatings.of(list.get(7))).not.toBe(seating);
});
