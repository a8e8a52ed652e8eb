import { messageOf } from '../../base/errors.js';
import type { Payload } from '../../game/schema/values.js';
import type { LoadedGame } from '../engine/loaded-game.js';
import { ownWork } from '../engine/own-work.js';
import type { Simulation } from '../engine/simulation.js';
import type { WorldIdentity, WorldState } from '../engine/world-state.js';
import { FrameBuilder } from '../replication/frame-builder.js';
import { keepingDropped, requireNothingDropped } from './dropped-state.js';
import { atNewestPatch } from './patches.js';
import {
  decodePatched,
  decodeSteps,
  decodeStored,
  encodeSteps,
  type Runtime,
  type StoredWorld,
  THIS_RUNTIME,
} from './records.js';
import { restoreSnapshot, type Snapshot, viewAsSnapshot } from './snapshot.js';

export interface Recovered {
  readonly simulation: Simulation;
  /** Whether replaying the stored records gives this very state. */
  readonly follows: boolean;
  /** The last record that counts, when those after it had to be given up. */
  readonly rewoundTo?: number;
  readonly warnings: string[];
}

/** Drops what a replayed step made for clients and for the store, which had it when the step first ran. */
export function discardOutput(data: WorldState): void {
  data.events.length = 0;
  data.departures.length = 0;
  data.effects.length = 0;
  data.newCalls.length = 0;
  data.newTransfers.length = 0;
}

/** Says how the runtime that wrote a journal differs from this one, if it does. */
export function runtimeChange({ engine, v8 }: Runtime): string | undefined {
  if (engine === THIS_RUNTIME.engine && v8 === THIS_RUNTIME.v8) return undefined;
  return `engine ${engine} on V8 ${v8} wrote it, and this is engine ${THIS_RUNTIME.engine} on V8 ${THIS_RUNTIME.v8}`;
}

/** Rebuilds a world from its snapshot and the steps since. `game` must be the code that wrote them. */
export function recover(game: LoadedGame, stored: StoredWorld, progress: () => void): Recovered {
  const { state: snapshot, steps: rest } = atNewestPatch(stored.records);
  if (stored.records.some(({ bundle }) => bundle !== game.bundle)) throw new Error('Other rules wrote this journal');
  const { state, runtime, beforeStart } = decodePatched(snapshot);
  const level = decodeStored<Payload>(stored.level);
  const fromSnapshotAlone = (): Simulation => {
    const alone = restoreSnapshot(
      game,
      decodePatched(snapshot).state,
      level,
      stored.orphaned && !beforeStart,
      progress,
    );
    if (beforeStart) alone.apply({ kind: 'start' });
    return alone;
  };
  const rewoundTo = stored.damaged ? stored.records.at(-1)?.seq : undefined;
  if (stored.orphaned || (beforeStart && !rest.length))
    return { simulation: fromSnapshotAlone(), follows: false, rewoundTo, warnings: [] };
  const simulation = restoreSnapshot(game, state, level, false, progress);
  const { data } = simulation;
  /** How many of the records after the snapshot lead to a state whose hash has matched. */
  let matched = 0;
  /** The records without their very last step, while that step runs. */
  let withoutLast: (() => StoredWorld) | undefined;
  try {
    for (const [i, record] of rest.entries()) {
      const entries = decodeSteps(game.schema, record.data);
      for (const [place, entry] of entries.entries()) {
        progress();
        if (i === rest.length - 1 && place === entries.length - 1 && typeof entry !== 'number') {
          const shortened = (): Uint8Array => encodeSteps(game.schema, entries.slice(0, -1));
          withoutLast = () => ({
            ...stored,
            records: [...snapshot, ...rest.with(-1, { ...record, data: shortened() })],
          });
        }
        if (typeof entry !== 'number') simulation.apply(entry);
        else if (entry !== data.hash) throw new Error('the state differs from the one recorded');
        discardOutput(data);
      }
      if (typeof entries.at(-1) === 'number') matched = i + 1;
    }
    return { simulation, follows: !stored.damaged, rewoundTo, warnings: [] };
  } catch (error) {
    simulation.dispose();
    // A world that an exception has ended is being brought back.
    if (withoutLast && stored.endsInThrow)
      return { ...recover(game, { ...withoutLast(), endsInThrow: false }, progress), follows: false };
    const change = runtimeChange(runtime);
    const why = change ?? 'the rules are not deterministic, which `tickwell replay` can show';
    const fault = `Its journal does not replay at tick ${data.tick} (${messageOf(error)}): ${why}`;
    // Another runtime may have changed what no hash covers, such as a resource, so none of its steps is trusted.
    if (change || !matched) {
      const warning = `${fault}. It resumes from its snapshot at tick ${state.tick}`;
      return { simulation: fromSnapshotAlone(), follows: false, rewoundTo: snapshot.at(-1)?.seq, warnings: [warning] };
    }
    const shorter = recover(
      game,
      { ...stored, records: [...snapshot, ...rest.slice(0, matched)], damaged: true },
      progress,
    );
    return { ...shorter, warnings: [`${fault}. It resumes at tick ${shorter.simulation.data.tick}`] };
  }
}

/** How a world moves to other code, or to another level. */
export interface Move {
  readonly game: LoadedGame;
  /** As it was first stored, since a later recovery will have nothing else. */
  readonly level: Uint8Array;
  /** What a lasting world's `load` gives now, if that is another level. */
  readonly nextLevel?: Uint8Array;
  /** A snapshot of an older release has none. */
  readonly identity?: WorldIdentity;
  /** Unix time. */
  readonly now?: number;
  /** The code is what the world had before its last upgrade. */
  readonly goesBack?: boolean;
  /** Under `tickwell dev`. */
  readonly keepsDropped?: boolean;
  progress?(): void;
}

/** Builds a world from a snapshot that other code took. */
export function upgradeSnapshot(snapshot: Snapshot, move: Move): Simulation {
  const { game, level, nextLevel, now, keepsDropped, progress, identity = snapshot.identity } = move;
  if (!keepsDropped && !move.goesBack) ownWork(() => requireNothingDropped(snapshot, game.schema));
  const carried = keepsDropped
    ? ownWork(() => keepingDropped(snapshot, game.schema))
    : { ...snapshot, dropped: undefined };
  const simulation = restoreSnapshot(game, { ...carried, identity }, decodeStored(level), true, progress, {
    level: nextLevel && decodeStored<Payload>(nextLevel),
    now,
  });
  try {
    simulation.data.resources.save();
    return simulation;
  } catch (error) {
    simulation.dispose();
    throw error;
  }
}

/** Throws if going back would lose values, or would have the next upgrade convert them a second time. */
function requireWayBack({ schema, rules }: LoadedGame, old: LoadedGame): void {
  if (schema.version !== old.schema.version && (rules.upgrade || rules.upgradeSaved))
    throw new Error(`its state was upgraded from version ${old.schema.version} to ${schema.version}`);
  for (const { name, fields } of old.schema.tables) {
    const now = schema.tables.find((table) => table.name === name)?.fields;
    const lost = Object.keys(fields).find((field) => !now || !Object.hasOwn(now, field));
    if (lost) throw new Error(`the new code has dropped ${name}.${lost}`);
  }
}

/** The new code's `save` may be the mend of the old code's. */
function snapshotFor(simulation: Simulation, { rules }: LoadedGame): Snapshot {
  try {
    return viewAsSnapshot(simulation);
  } catch {
    return viewAsSnapshot(simulation, rules);
  }
}

/** Builds a copy of a world on other code. */
export function upgradeCopy(simulation: Simulation, move: Move): Simulation {
  if (move.goesBack) requireWayBack(simulation.data.game, move.game);
  return upgradeSnapshot(snapshotFor(simulation, move.game), move);
}

/** Moves a recovered world to other code. If that fails, the world stays as it is, with a warning. */
export function upgrade(recovered: Recovered, move: Move): Recovered {
  const { simulation, warnings } = recovered;
  if (simulation.data.game === move.game && !move.nextLevel) return recovered;
  try {
    const upgraded = upgradeCopy(simulation, move);
    simulation.dispose();
    return { ...recovered, simulation: upgraded, follows: false };
  } catch (error) {
    const outcome = move.goesBack
      ? 'It cannot go back to its old code, since'
      : `It stays on its old ${simulation.data.game === move.game ? 'level' : 'code'}, since the upgrade failed:`;
    return { ...recovered, warnings: [...warnings, `${outcome} ${messageOf(error)}`] };
  }
}

/** Runs the game's code that is not part of any step, its views and its resources' `save`, for what it may throw. */
export function exercise(simulation: Simulation): void {
  new FrameBuilder(simulation, 0).writeFrame([]);
  simulation.data.resources.save();
}
