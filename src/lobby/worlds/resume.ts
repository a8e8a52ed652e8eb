import type { Clock } from '../../base/clock.js';
import { savedName } from '../../game/schema/schema.js';
import type { Payload } from '../../game/schema/values.js';
import type { RunnableRow } from '../../store/queries/worlds.js';
import type { Store } from '../../store/store.js';
import type { Condition, LocalWorldHandle } from '../../supervisor/handles/local-world-handle.js';
import type { Supervisor } from '../../supervisor/supervisor.js';
import { decodeStored, type Ending, isFault } from '../../world/journal/records.js';
import { LobbyError } from '../errors.js';
import type { Seating } from '../seats/seating.js';

/**
 * How long a world that was resumed is watched, so that whoever asked hears if it pauses again at once. A world
 * without ticks goes on from up to a second before the timer that failed.
 */
export const WATCH_MS = 1300;

interface ResumeDeps {
  readonly supervisor: Supervisor;
  readonly store: Store;
  readonly clock: Clock;
}

/** This server's worlds that may have a copy of an account's saved data for a game. */
type HoldersOf = (game: string, account: number) => readonly Seating[];

const cannot = (message: string): LobbyError => new LobbyError('cannot-resume', message);

/** Takes back the end of a world in the store. It comes back paused, and `resumeWorld` does the rest. */
export async function revive(store: Store, id: number): Promise<RunnableRow> {
  const row = await store.query('world', id);
  if (!row) throw new LobbyError('unknown-world', `World ${id} is not kept, so it cannot be brought back`);
  const { end_cause: cause, end_reason: reason } = row;
  if (cause !== null && !isFault(cause))
    throw cannot(`World ${id} was not ended by a fault, so it stays ended. Its reason: ${reason}`);
  const condition: Condition = { pause: { ending: { cause, reason } as Ending, isRevived: true } };
  const revived = cause !== null && (await store.query('reviveWorld', id, cause, JSON.stringify(condition)));
  if (revived) return revived;
  throw cannot(`World ${id} is not paused. It sleeps, or is starting or ending just now`);
}

export const endedAgain = (id: number): LobbyError =>
  cannot(`World ${id} ended again as it was brought back. The server's log says why`);

/** Since the world ended, its players may have saved elsewhere. Its own copies must not be written over that. */
async function dropStale(seating: Seating, world: LocalWorldHandle, holdersOf: HoldersOf, store: Store): Promise<void> {
  const game = savedName(world.facts.schema);
  const accounts = [];
  for (const account of [...seating.seats.keys()]) {
    const holder = world.fence === undefined ? undefined : await store.query('holderOfSaved', game, account);
    const isElsewhere =
      holdersOf(game, account).some((other) => other !== seating) || (!!holder && holder.world !== world.id);
    const data = await store.query('saved', game, account);
    accounts.push({ account, stored: data && decodeStored<Payload>(data), isElsewhere });
  }
  await world.ask('dropStale', { accounts });
}

/** Takes one of this server's worlds out of its pause. */
export async function resumeWorld(
  seating: Seating,
  holdersOf: HoldersOf,
  { supervisor, store }: ResumeDeps,
): Promise<void> {
  const world = await seating.started;
  await world.settled();
  if (world.ending) return;
  if (world.condition.pause?.isRevived && world.facts.schema.saved) await dropStale(seating, world, holdersOf, store);
  await supervisor.resume(world);
}

/** Throws if a world that was just resumed does not play on for a moment. */
export async function watchResumed(world: LocalWorldHandle, clock: Clock): Promise<void> {
  if (!world.ending && !world.paused) {
    await new Promise<void>((resolve) => {
      const done = (): void => {
        cancel();
        world.off('listed', check).off('ended', done);
        resolve();
      };
      const check = (): unknown => world.paused && done();
      const cancel = clock.after(WATCH_MS, done);
      world.on('listed', check).on('ended', done);
    });
  }
  const { pause } = world.condition;
  if (world.ending && !world.isGivenUp) throw cannot(`${world.name} has ended: ${world.ending.reason}`);
  if (pause) throw cannot(`${world.name} has paused again. ${pause.ending.reason}`);
}
