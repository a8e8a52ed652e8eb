import { expect, test, vi } from 'vitest';
import { ManualClock } from '../../../test/support/in-memory/manual-clock.js';
import { LobbyError } from '../errors.js';
import { TRANSFERRED } from '../seats/reasons.js';
import { Session, tellUnseated } from '../sessions/session.js';
import { Transfers } from './transfers.js';

// A party's other members can move a player on while the player's client is still following. Real worlds do so at the
// worst moment only now and then, so the test plays the worlds. A world's id is its invite.

function traveller(start: string) {
  const clock = new ManualClock();
  const trail = new Map();
  const client = { seated: vi.fn(), leaving: vi.fn(), unseated: vi.fn() };
  /** Where the player is, and the worlds that they go on to, one each time that the client is about to catch up. */
  const player = { world: start as string | undefined, ahead: [] as string[], onSeated() {} };
  let number = 0;
  function move(to: string) {
    trail.set(player.world, { world: to, number: ++number, letter: null });
    player.world = to;
  }
  const seatIn = (invite: string) => ({ seating: { config: { invite } }, person: { account: 1 }, player: 1 });
  const entryOf = (world: string) => ({
    async enter() {
      if (player.ahead.length) move(player.ahead.shift());
      if (player.world !== world) throw new LobbyError('seat-lost', 'Your seat is no longer held');
      session.seat = seatIn(world);
      player.onSeated();
    },
  });
  const transfers = new Transfers({
    clock,
    finder: { find: async (world) => entryOf(world) },
    store: { query: async (name, id, from) => (name === 'world' ? { invite: id } : trail.get(from)) },
  });
  const session = Object.assign(new Session('', client, transfers.follow), { account: { id: 1 }, seat: seatIn(start) });
  function transfer(to: string) {
    move(to);
    tellUnseated(session, session.seat, TRANSFERRED);
  }
  async function outcome() {
    await clock.run(0);
    return { world: session.seat?.seating.config.invite, told: client.unseated.mock.calls.map(([why]) => why.code) };
  }
  return { player, move, transfer, outcome };
}

test.for([[['mine']], [['town', 'mine']], [['town', 'cave', 'town', 'cave', 'town']]])(
  'a client catches up with a player who goes on from the cave to %j',
  async ([ahead]) => {
    const { player, transfer, outcome } = traveller('town');
    player.ahead = [...ahead];
    transfer('cave');
    expect(await outcome()).toEqual({ world: ahead.at(-1), told: [] });
  },
);

test('a transfer that comes as the seat of the one before is taken is followed too', async () => {
  const { player, transfer, outcome } = traveller('town');
  player.onSeated = () => player.world === 'cave' && transfer('mine');
  transfer('cave');
  expect(await outcome()).toEqual({ world: 'mine', told: [] });
});

test('a seat that has gone is lost, and an earlier transfer from its world leads nowhere', async () => {
  const { player, move, transfer, outcome } = traveller('town');
  player.world = 'cave';
  move('mine');
  player.world = 'town';
  transfer('cave');
  // The player keeps a seat in the mine, and none in the cave.
  player.world = 'mine';
  expect(await outcome()).toEqual({ world: undefined, told: ['lost'] });
});
