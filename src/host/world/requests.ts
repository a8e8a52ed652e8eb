import { type Payload, sameValue } from '../../game/schema/values.js';
import type { Seated } from '../../world/engine/roster.js';
import { type Newcomer, newcomersIn, type SavedCopy, type Step } from '../../world/engine/step.js';
import { migratePayload } from '../../world/journal/migrate-value.js';
import { readSaved } from '../../world/journal/read-saved.js';
import { pauseReason } from '../protocol/failures.js';
import {
  type Joining,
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

export const seatedAs = ({ data }: HostedWorld, account: number): Seated | undefined => data.roster.byAccount(account);

export function requireWritable(world: HostedWorld): void {
  world.catchUp();
  if (!world.isLive) throw world.ending ? refusalAfter(world.ending) : new Refused(WORLD_GONE);
  if (!world.journal.durable) throw new Refused(NOT_STORED);
}

function requireOpen(world: HostedWorld): void {
  if (world.pause) throw new Refused({ cause: 'closed', message: pauseReason(world.pause) });
  if (!world.data.listing.open) throw new Refused(SEATS_CLOSED);
}

/** An account's stored record, as the world is to hold it. */
export function savedCopy(world: HostedWorld, stored: Payload | undefined): SavedCopy {
  const { problem, ...copy } = readSaved(world.game, stored);
  if (problem) world.failed('upgradeSaved', 'skipped', problem.error);
  return copy;
}

function newcomerOf(world: HostedWorld, { person, profile: admitted, saved }: Joining): Newcomer {
  const profile = orRefuse('Stored data no longer fits the game: ', () =>
    migratePayload(world.game.schema.profile, admitted, 'profile'),
  );
  return { person, profile, ...savedCopy(world, saved) };
}

/** Makes room for a person, if the world takes anyone, and returns the step that would seat them. */
function joinStep(world: HostedWorld, joining: Joining): Step {
  requireOpen(world);
  const newcomer = newcomerOf(world, joining);
  world.bots.makeRoom(1);
  return { kind: 'join', ...newcomer };
}

/** The same for those of a group who have no seat yet. */
function arriveStep(world: HostedWorld, group: readonly Joining[]): Step & { kind: 'arrive' } {
  const newcomers = group
    .filter(({ person }) => !seatedAs(world, person.account))
    .map((each) => newcomerOf(world, each));
  world.bots.makeRoom(newcomers.length);
  return { kind: 'arrive', newcomers };
}

/** Why the step that has just run did not leave this new player in a seat. */
function refusalOf({ data }: HostedWorld, player: number): Refused | undefined {
  const reason = data.ended ?? data.departures.find((departure) => departure.player === player)?.kicked;
  return reason === undefined ? undefined : new Refused({ cause: 'rejected', message: reason });
}

/** Throws unless the step would leave all its newcomers in seats. */
function rehearse(world: HostedWorld, step: Step): void {
  const { lastPlayer } = world.data.roster;
  let refusal: Refused | undefined;
  const thrown = world.steps.rehearse(step, () => {
    for (const i of newcomersIn(step).keys()) refusal ??= refusalOf(world, lastPlayer + 1 + i);
  });
  if (thrown !== undefined) throw new Refused({ cause: 'error', message: thrown });
  if (refusal) throw refusal;
}

export function rehearseJoin(world: HostedWorld, request: Joining): void {
  requireWritable(world);
  if (!seatedAs(world, request.person.account)) rehearse(world, joinStep(world, request));
}

export function rehearseArrival(world: HostedWorld, group: readonly Joining[]): Step & { kind: 'arrive' } {
  requireWritable(world);
  requireOpen(world);
  const step = arriveStep(world, group);
  rehearse(world, step);
  return step;
}

/** Seats all of a group or none, and answers with their players once that is stored. */
export function seatGroup(
  world: HostedWorld,
  { group, letter }: Omit<Requests['arrive'][0], 'world'>,
  answer: (players: (number | undefined)[] | Refused) => void,
): void {
  const { data, journal } = world;
  const playersOf = (): (number | undefined)[] => group.map(({ person }) => seatedAs(world, person.account)?.player);
  const isStale = letter && letter.epoch !== world.epoch;
  if (!isStale && (letter || playersOf().includes(undefined))) {
    requireWritable(world);
    // Those who are sent back have nowhere else to go, so nothing but a pause turns them down.
    const failure = letter?.failure;
    const from = letter?.from;
    const step = failure
      ? { ...arriveStep(world, group), failure }
      : { ...rehearseArrival(world, group), ...(from && { from }) };
    const { lastPlayer } = data.roster;
    const reason = world.run(step);
    if (reason !== undefined && data.roster.lastPlayer === lastPlayer)
      throw new Refused({ cause: 'closed', message: reason });
    if (letter) journal.add({ kind: 'took', letter: letter.id });
    for (const player of data.roster.list) if (player > lastPlayer) world.frameBuilder.viewer(player);
  }
  // The players are in the world whether or not the store has it yet, and the lobby must know.
  const players = playersOf();
  journal.afterCommit(() => answer(players));
}

export function rehearseLeave(world: HostedWorld, account: number): Payload | undefined {
  const seated = world.isLive ? seatedAs(world, account) : undefined;
  return seated && world.steps.recordAfterLeaving(seated, world.runsGameCode);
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
    return seated &&
      !seated.lacksSaved &&
      (isElsewhere || !sameValue(readSaved(world.game, stored).saved, seated.saved))
      ? seated.player
      : [];
  });
  for (const player of stale)
    world.run(world.game.schema.seats.keep ? { kind: 'saved', player, skipsRule: true } : { kind: 'leave', player });
  world.journal.afterCommit(() => done(), true);
}
