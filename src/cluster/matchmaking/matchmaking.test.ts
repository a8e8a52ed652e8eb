import { EventEmitter } from 'node:events';
import { expect, test, vi } from 'vitest';
import { ManualClock } from '../../../test/support/in-memory/manual-clock.js';
import { unreachable } from '../errors.js';
import { ClusterWorlds } from '../remote/cluster-worlds.js';
import { WorldList } from '../remote/world-list.js';
import { Matchmaker, matchmakerAmong } from './matchmaker.js';
import { RemoteQueue } from './remote-queue.js';

// These need a node to die between a question and its answer, so the test plays the other nodes.

const nodeWith = (games: object, ask?: () => Promise<unknown>) => ({
  isUp: true,
  status: { games },
  ask,
  tell: vi.fn(),
});
const peersOf = (...all) => Object.assign(new EventEmitter(), { all, clock: new ManualClock(), onNote() {} });

test('a session whose matchmaker dies as it is asked gets its place from the next, and can leave it', async () => {
  const unanswered = [];
  const dying = nodeWith({}, () => new Promise((_answer, fail) => unanswered.push(fail)));
  const next = nodeWith({}, async () => ({ waiting: 1 }));
  const peers = peersOf(dying, next);
  const tickets = [];
  void new RemoteQueue(peers).add({ account: 1 }, () => {}).then((ticket) => tickets.push(ticket));

  dying.isUp = false;
  unanswered[0](unreachable());
  peers.emit('down', dying);
  await peers.clock.run(0);
  expect(tickets.map((ticket) => ticket.progress().waiting)).toEqual([1]);
  tickets[0].cancel();
  await expect(tickets[0].matched).rejects.toMatchObject({ code: 'cancelled' });
  expect(next.tell.mock.calls).toEqual([['unqueue', 1]]);
});

test('a match whose host dies as it is asked starts on another', async () => {
  const peers = peersOf();
  const start = vi.fn().mockRejectedValueOnce(unreachable()).mockResolvedValueOnce({ id: 5 });
  const match = new ClusterWorlds({ peers, placement: { start } }).startMatch(
    { schema: { id: 'duel' } },
    {},
    { accounts: [1, 2] },
  );
  await peers.clock.run(1000);
  const [first, second] = start.mock.calls.map(([{ terms }]) => terms.invite);
  expect(await match).toEqual({ world: 5, invite: second });
  expect(second).not.toBe(first);
});

test('the matchmaker is the oldest node that has the game which a deploy adds', () => {
  const nodes = [nodeWith({ a: '1' }), nodeWith({ a: '1', b: '2' }), nodeWith({ a: '1', b: '2' })];
  expect(matchmakerAmong(peersOf(...nodes))).toBe(nodes[1]);
});

test('quick play passes over a world whose host process is overloaded, unless the account has a seat there', async () => {
  const handlers = new Map();
  const on = (type, handler) => handlers.set(type, handler);
  const peers = Object.assign(peersOf(), { onNote: on, onQuestion: on });
  const owner = nodeWith({}, async (_type, id, _fence, account) => listed(id, [[account, 'expected']]));
  function listed(id: number, accounts: unknown[]) {
    const info = { game: 'a', options: {}, open: true, seats: 4 };
    const summary = { terms: { kind: 'play', invite: `${id}` }, info, overloaded: id === 1 };
    handlers.get('listed')(owner, id, 0, summary, accounts, true);
  }
  const schema = { id: 'a', options: {}, seats: { max: 4 } };
  new Matchmaker(peers, new WorldList(peers, undefined), undefined, () => ({ schema }));
  listed(1, [[7, 'seated']]);
  listed(2, []);
  const worldFor = async (account: number) => (await handlers.get('seat')(owner, account, 'a', {}, [], false)).world;
  expect([await worldFor(8), await worldFor(7)]).toEqual([2, 1]);
});
