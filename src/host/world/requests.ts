import { copyValue, type Payload, sameValue } from '../../game/schema/values.js';
import type { Seated } from '../../world/engine/roster.js';
import { recordOf } from '../../world/engine/saved-record.js';
import type { Step } from '../../world/engine/step.js';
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

const seatedAs = ({ data }: HostedWorld, account: number): Seated | undefined =>
  [...data.roster.players.values()].find((seated) => seated.account === account);

function requireWritable(world: HostedWorld): void {
  world.catchUp();
  if (!world.isLive) throw world.ending ? refusalAfter(world.ending) : new Refused(WORLD_GONE);
  if (!world.journal.durable) throw new Refused(NOT_STORED);
}

/** Makes room for a person, if the world takes anyone, and returns the step that would seat them. */
function joinStep(world: HostedWorld, { person, profile: admitted, saved: stored }: Requests['join'][0]): Step {
  const { data, game } = world;
  if (world.pause) throw new Refused({ cause: 'closed', message: pauseReason(world.pause) });
  if (!data.listing.open) throw new Refused(SEATS_CLOSED);
  const profile = orRefuse('Stored data no longer fits the game: ', () =>
    migratePayload(game.schema.profile, admitted, 'profile'),
  );
  const { problem, ...record } = readSaved(game, stored);
  if (problem) world.failed('upgradeSaved', 'skipped', problem.error);
  world.bots.makeRoom(1);
  return { kind: 'join', person, profile, ...record };
}

/** Why the step that has just run did not leave this new player in a seat. */
function refusalOf({ data }: HostedWorld, player: number): Refused | undefined {
  const reason = data.ended ?? data.departures.find((departure) => departure.player === player)?.kicked;
  return reason === undefined ? undefined : new Refused({ cause: 'rejected', message: reason });
}

export function rehearseJoin(world: HostedWorld, request: Requests['join'][0]): void {
  requireWritable(world);
  if (seatedAs(world, request.person.account)) return;
  const step = joinStep(world, request);
  let refusal: Refused | undefined;
  const thrown = world.steps.rehearse(step, () => {
    refusal = refusalOf(world, world.data.roster.lastPlayer);
  });
  if (thrown !== undefined) throw new Refused({ cause: 'error', message: thrown });
  if (refusal) throw refusal;
}

export function rehearseLeave(world: HostedWorld, account: number): Payload | undefined {
  const seated = world.isLive ? seatedAs(world, account) : undefined;
  if (!seated) return undefined;
  const record = (): Payload => copyValue(recordOf(seated, world.game.schema.version));
  let after = record();
  if (world.runsGameCode)
    world.steps.rehearse({ kind: 'leave', player: seated.player }, () => {
      after = record();
    });
  return after;
}

/** Seats a person, and answers with their player once that is stored. */
export function seatPlayer(
  world: HostedWorld,
  request: Requests['join'][0],
  answer: (player: number | Refused) => void,
): void {
  const { data } = world;
  requireWritable(world);
  // A join is asked again when a host dies before it has answered.
  const seated = seatedAs(world, request.person.account);
  if (seated) {
    world.journal.afterCommit((isStored) => answer(isStored ? seated.player : new Refused(NOT_STORED)));
    return;
  }
  const step = joinStep(world, request);
  const player = data.roster.lastPlayer + 1;
  const reason = world.run(step);
  if (world.ending) throw refusalAfter(world.ending);
  if (data.roster.lastPlayer < player) throw new Refused({ cause: 'error', message: reason as string });
  const refusal = refusalOf(world, player);
  if (refusal) throw refusal;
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
