import { readFile } from 'node:fs/promises';
import type { Definition } from '../game/api/definition.js';
import type { Schema } from '../game/schema/schema.js';
import { unpackReplay, withRecordedCode } from '../server/bundling/replay-file.js';
import type { Simulation } from '../world/engine/simulation.js';
import type { Step } from '../world/engine/step.js';
import { isPatch } from '../world/journal/patches.js';
import {
  decodePatched,
  decodeSnapshot,
  decodeSteps,
  decodeStored,
  type JournalEntry,
  type JournalRecord,
} from '../world/journal/records.js';
import { discardOutput, runtimeChange } from '../world/journal/recover.js';
import { restoreSnapshot } from '../world/journal/snapshot.js';
import { loadGame } from './start-world.js';
import { testWorld } from './test-world.js';
import type { Settings, TestWorldOf, WithRules } from './types.js';

export interface ReplaySettings extends Settings {
  /** Stops at this tick, and not at the recording's end. */
  readonly tick?: number;
  /** With false, the rules may give another state than the recorded one, as they do once a fault is fixed. */
  readonly hashes?: boolean;
}

/** The unbroken run of records that reaches the tick. An upgrade or a gap begins another. */
function stretchTo(records: readonly JournalRecord[], tick: number): JournalRecord[] {
  let stretch: JournalRecord[] = [];
  for (const record of records) {
    const follows = record.kind !== 'snapshot' && stretch.at(-1)?.seq === record.seq - 1;
    if (follows) stretch.push(record);
    else if (record.kind !== 'steps' && decodeSnapshot(record).state.tick <= tick) stretch = [record];
  }
  return stretch;
}

function* entriesOf(schema: Schema, records: readonly JournalRecord[]): Generator<JournalEntry> {
  for (const { kind, data } of records) if (kind === 'steps') yield* decodeSteps(schema, data);
}

/** Changed rules may have kicked a player, or not have made a call, that the recording goes on with. */
function stillApplies({ data }: Simulation, step: Step): boolean {
  if (step.kind === 'result') return data.calls.has(step.call);
  return !('player' in step) || data.roster.players.has(step.player);
}

/**
 * Plays a file of `tickwell replay --out` with the rules as they are now, and gives the world where it ends. The
 * file's own code is loaded for its schema, so use only a file that you trust.
 */
export async function loadReplay<D extends Definition>(
  game: WithRules<D>,
  path: string | URL,
  settings: ReplaySettings = {},
): Promise<TestWorldOf<D>> {
  const loaded = loadGame(game, settings, 'tick hashes seed bots now');
  const { tick = Infinity, hashes = true } = settings;
  const file = unpackReplay(await readFile(path), String(path));
  if (file.game !== game.id) throw new Error(`${path} is a replay of the game "${file.game}", not of "${game.id}"`);
  const [first, ...rest] = stretchTo(file.records, tick);
  if (!first) throw new Error(`${path} has no snapshot to start from at or before tick ${tick}`);
  const { schema } = await withRecordedCode(file, (fresh) => fresh(first.bundle));
  // A game that keeps no steps has only its patches to reach the tick by.
  const stepsFrom = rest.findIndex((record) => !isPatch(record) || decodeSnapshot(record).state.tick > tick);
  const { state, runtime, beforeStart } = decodePatched([
    first,
    ...rest.slice(0, stepsFrom < 0 ? undefined : stepsFrom),
  ]);
  const upgrading = !beforeStart && state.version !== loaded.schema.version;
  const level = file.records.findLast((record) => record.level && record.seq <= first.seq)?.level ?? file.level;
  const simulation = restoreSnapshot(loaded, state, decodeStored(level), upgrading);
  const { data } = simulation;
  try {
    for (const entry of entriesOf(schema, rest)) {
      if (typeof entry !== 'number') {
        if (data.tick >= tick && entry.kind !== 'start') break;
        if (stillApplies(simulation, entry)) simulation.apply(entry);
        discardOutput(data);
      } else if (hashes && entry !== data.hash) {
        const why = runtimeChange(runtime) ?? 'the rules have changed, or are not deterministic';
        throw new Error(`${path} differs first at tick ${data.tick}: ${why}. To play on, pass { hashes: false }`);
      }
    }
    if (tick !== Infinity && data.tick < tick) throw new Error(`${path} reaches tick ${data.tick}, not ${tick}`);
  } catch (error) {
    simulation.dispose();
    throw error;
  }
  return testWorld<D>(simulation, level, settings).run;
}
