import type { Payload } from '../../game/schema/values.js';
import type { Step } from '../../world/engine/step.js';
import { migratePayload } from '../../world/journal/migrate-value.js';
import {
  NOT_STORED,
  orRefuse,
  Refused,
  type Requests,
  refusalAfter,
  SEATS_CLOSED,
  WORLD_GONE,
} from '../protocol/messages.js';
import type { HostedWorld } from './hosted-world.js';

// The lobby's requests that a world may turn down. Each throws its refusal if that is known before the commit.

const TAKEN_UNSTORED = 'The world has taken the input, but a crash would lose it: the server cannot write to its disk';

/** Seats a person, and answers with their player once that is stored. */
export function seatPlayer(
  world: HostedWorld,
  { person, profile, saved }: Requests['join'][0],
  answer: (player: number | Refused) => void,
): void {
  const { data, game } = world;
  world.catchUp();
  if (!world.isLive) throw world.ending ? refusalAfter(world.ending) : new Refused(WORLD_GONE);
  if (!world.journal.durable) throw new Refused(NOT_STORED);
  // A join is asked again when a host dies before it has answered.
  const seated = [...data.roster.players.values()].find(({ account }) => account === person.account);
  if (seated) {
    world.journal.afterCommit((stored) => answer(stored ? seated.player : new Refused(NOT_STORED)));
    return;
  }
  if (!data.listing.open) throw new Refused(SEATS_CLOSED);
  const carried = (what: 'profile' | 'saved', stored: Payload | undefined): Payload =>
    orRefuse('Stored data no longer fits the game: ', () => migratePayload(game.schema[what], stored, what));
  const step: Step = { kind: 'join', person, profile: carried('profile', profile), saved: carried('saved', saved) };
  world.bots.makeRoom(1);
  world.run(step);
  if (world.ending) throw refusalAfter(world.ending);
  const player = data.roster.lastPlayer;
  const kicked = data.departures.find((departure) => departure.player === player)?.kicked;
  if (kicked !== undefined) throw new Refused({ cause: 'rejected', message: kicked });
  world.frameBuilder.viewer(player);
  world.journal.afterCommit((stored) => {
    if (!stored) world.run({ kind: 'leave', player });
    answer(stored ? player : new Refused(NOT_STORED));
  });
}

/** Runs a server input, and answers once it is stored. */
export function takeServerInput(
  world: HostedWorld,
  name: string,
  given: unknown,
  done: (refused?: Refused) => void,
): void {
  if (!world.journal.durable) throw new Refused(NOT_STORED);
  const payload = orRefuse('', () => world.game.check.serverInput(name, given));
  const message = world.run({ kind: 'server', name, payload });
  if (message !== undefined) throw new Refused({ cause: 'rejected', message });
  world.journal.afterCommit((stored) =>
    done(stored ? undefined : new Refused({ cause: 'storage', message: TAKEN_UNSTORED })),
  );
}
