import { messageOf } from '../../base/errors.js';
import type { Payload } from '../../game/schema/values.js';
import type { LoadedGame } from '../engine/loaded-game.js';
import type { Simulation } from '../engine/simulation.js';
import type { WorldState } from '../engine/world-state.js';
import { FrameBuilder } from '../replication/frame-builder.js';
import { decodeSnapshot, decodeSteps, decodeStored, type Runtime, type StoredWorld, THIS_RUNTIME } from './records.js';
import { restoreSnapshot, takeSnapshot } from './snapshot.js';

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
}

/** Says how the runtime that wrote a journal differs from this one, if it does. */
export function runtimeChange({ engine, v8 }: Runtime): string | undefined {
  if (engine === THIS_RUNTIME.engine && v8 === THIS_RUNTIME.v8) return undefined;
  return `engine ${engine} on V8 ${v8} wrote it, and this is engine ${THIS_RUNTIME.engine} on V8 ${THIS_RUNTIME.v8}`;
}

/** Rebuilds a world from its snapshot and the steps since. `game` must be the code that wrote them. */
export function recover(game: LoadedGame, stored: StoredWorld, progress: () => void): Recovered {
  const [first, ...rest] = stored.records;
  if (stored.records.some(({ bundle }) => bundle !== game.bundle)) throw new Error('Other rules wrote this journal');
  const { state, runtime, beforeStart } = decodeSnapshot(first);
  const level = decodeStored<Payload>(stored.level);
  const fromSnapshotAlone = (): Simulation => {
    const alone = restoreSnapshot(game, decodeSnapshot(first).state, level, stored.orphaned && !beforeStart);
    if (beforeStart) alone.apply({ kind: 'start' });
    return alone;
  };
  const rewoundTo = stored.damaged ? stored.records.at(-1)?.seq : undefined;
  if (stored.orphaned || (beforeStart && !rest.length))
    return { simulation: fromSnapshotAlone(), follows: false, rewoundTo, warnings: [] };
  const simulation = restoreSnapshot(game, state, level);
  const { data } = simulation;
  /** How many of the records after the snapshot lead to a state whose hash has matched. */
  let matched = 0;
  try {
    for (const [i, record] of rest.entries()) {
      const entries = decodeSteps(game.schema, record.data);
      for (const entry of entries) {
        progress();
        if (typeof entry !== 'number') simulation.apply(entry);
        else if (entry !== data.hash) throw new Error('the state differs from the one recorded');
        discardOutput(data);
      }
      if (typeof entries.at(-1) === 'number') matched = i + 1;
    }
    return { simulation, follows: !stored.damaged, rewoundTo, warnings: [] };
  } catch (error) {
    simulation.dispose();
    const change = runtimeChange(runtime);
    const why = change ?? 'the rules are not deterministic, which `tickwell replay` can show';
    const fault = `Its journal does not replay at tick ${data.tick} (${messageOf(error)}): ${why}`;
    // Another runtime may have changed what no hash covers, such as a resource, so none of its steps is trusted.
    if (change || !matched) {
      const warning = `${fault}. It resumes from its snapshot at tick ${state.tick}`;
      return { simulation: fromSnapshotAlone(), follows: false, rewoundTo: first.seq, warnings: [warning] };
    }
    const shorter = recover(
      game,
      { ...stored, records: stored.records.slice(0, matched + 1), damaged: true },
      progress,
    );
    return { ...shorter, warnings: [`${fault}. It resumes at tick ${shorter.simulation.data.tick}`] };
  }
}

/**
 * Moves a recovered world to other code. If that fails, the world stays as it is, with a warning. `level` is as it was
 * first stored, since a later recovery will have nothing else.
 */
export function upgrade(recovered: Recovered, game: LoadedGame, level: Uint8Array): Recovered {
  const { simulation, warnings } = recovered;
  if (simulation.data.game === game) return recovered;
  let upgraded: Simulation;
  try {
    upgraded = restoreSnapshot(game, takeSnapshot(simulation), decodeStored(level), true);
  } catch (error) {
    return {
      ...recovered,
      warnings: [...warnings, `It stays on its old code, since the upgrade failed: ${messageOf(error)}`],
    };
  }
  simulation.dispose();
  return { ...recovered, simulation: upgraded, follows: false };
}

/** Runs the game's code that is not part of any step, its views and its resources' `save`, for what it may throw. */
export function exercise(simulation: Simulation): void {
  new FrameBuilder(simulation, 0).writeFrame([]);
  takeSnapshot(simulation);
}

/** Upgrades a copy of a world and builds its players' views, to throw now whatever that would throw later. */
export function tryUpgrade(game: LoadedGame, { records, level }: StoredWorld): void {
  const simulation = restoreSnapshot(game, decodeSnapshot(records[0]).state, decodeStored(level), true);
  try {
    exercise(simulation);
  } finally {
    simulation.dispose();
  }
}
