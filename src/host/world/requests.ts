import { sameValue } from '../../game/schema/values.js';
import { migratePayload } from '../../world/journal/migrate-value.js';
import { readSaved } from '../../world/journal/read-saved.js';
import { pauseReason } from '../protocol/failures.js';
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
  { person, profile: admitted, saved: stored }: Requests['join'][0],
  answer: (player: number | Refused) => void,
): void {
  const { data, game } = world;
  world.catchUp();
  if (!world.isLive) throw world.ending ? refusalAfter(world.ending) : new Refused(WORLD_GONE);
  if (!world.journal.durable) throw new Refused(NOT_STORED);
  // A join is asked again when a host dies before it has answered.
  const seated = [...data.roster.players.values()].find(({ account }) => account === person.account);
  if (seated) {
    world.journal.afterCommit((isStored) => answer(isStored ? seated.player : new Refused(NOT_STORED)));
    return;
  }
  if (world.pause) throw new Refused({ cause: 'closed', message: pauseReason(world.pause) });
  if (!data.listing.open) throw new Refused(SEATS_CLOSED);
  const profile = orRefuse('Stored data no longer fits the game: ', () =>
    migratePayload(game.schema.profile, admitted, 'profile'),
  );
  const { problem, ...record } = readSaved(game, stored);
  if (problem) world.failed('upgradeSaved', 'skipped', problem.error);
  world.bots.makeRoom(1);
  const player = data.roster.lastPlayer + 1;
  const reason = world.run({ kind: 'join', person, profile, ...record });
  if (world.ending) throw refusalAfter(world.ending);
  if (data.roster.lastPlayer < player) throw new Refused({ cause: 'error', message: reason as string });
  const kicked = data.departures.find((departure) => departure.player === player)?.kicked;
  if (kicked !== undefined) throw new Refused({ cause: 'rejected', message: kicked });
  world.frameBuilder.viewer(player);
  world.journal.afterCommit((isStored) => {
    if (!isStored) world.run({ kind: 'leave', player });
    answer(isStored ? player : new Refused(NOT_STORED));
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

/** Unseats those of a revived world's players whose saved data has moved on since the world ended. */
export function dropStale(world: HostedWorld, { accounts }: Requests['dropStale'][0], done: () => void): void {
  const players = new Map(Array.from(world.data.roster.players.values(), (seated) => [seated.account, seated]));
  const stale = accounts.flatMap(({ account, stored, isElsewhere }) => {
    const seated = players.get(account);
    return seated && (isElsewhere || !sameValue(readSaved(world.game, stored).saved, seated.saved))
      ? seated.player
      : [];
  });
  for (const player of stale) world.run({ kind: 'leave', player });
  world.journal.afterCommit(() => done(), true);
}
