import type { Schema } from '../../game/schema/schema.js';
import type { Payload } from '../../game/schema/values.js';
import type { Effect } from '../engine/effect.js';
import { ownWork } from '../engine/own-work.js';
import type { PlayerName } from '../engine/step.js';
import { decodeStored, encodeStored, holdsObject } from './cbor.js';
import { type ChunkedLists, withLists } from './chunks.js';
import { areEntries, INPUT, isChunkedSnapshot, isPlainSnapshot, JournalError } from './record-checks.js';
import type { Snapshot } from './snapshot.js';
import { type JournalEntry, StepBuffer } from './step-buffer.js';

export { decodeStored, encodeStored, type JournalEntry };

/** The formats of a small world's snapshot, and of a large one's snapshots and patches. Every later release reads them. */
export const PLAIN_FORMAT = 1;
export const CHUNKED_FORMAT = 2;

/** Raised when a change to the engine makes the same steps give another state. */
const ENGINE_VERSION = 1;

/** One entry of a world's journal: a snapshot, the steps since the record before, or a patch. See `isPatch`. */
export interface JournalRecord {
  /** Rises by one with each record of a world. */
  readonly seq: number;
  /** A checkpoint is a snapshot that the records before it lead to. After an upgrade or a gap, they do not. */
  readonly kind: 'snapshot' | 'checkpoint' | 'steps';
  /** The hash of the game's bundle that wrote the record. */
  readonly bundle: string;
  readonly data: Uint8Array;
  /** In a recording: the level from this snapshot on, if a reload changed it here. */
  readonly level?: Uint8Array;
}

/** What decides the results of a game's arithmetic, beside the game. */
export interface Runtime {
  readonly engine: number;
  readonly v8: string;
}

export const THIS_RUNTIME: Runtime = { engine: ENGINE_VERSION, v8: process.versions.v8 };

export interface SnapshotRecord {
  readonly format: number;
  readonly runtime: Runtime;
  readonly hash: number;
  readonly state: Snapshot;
  /** Set on a world's first snapshot, on which the game's `start` has yet to run. */
  readonly beforeStart?: boolean;
}

function decodeOne({ data }: JournalRecord): SnapshotRecord & ChunkedLists {
  const snapshot = decodeStored<SnapshotRecord & ChunkedLists>(data);
  const format = snapshot?.format;
  if (format === PLAIN_FORMAT && ownWork(() => isPlainSnapshot(snapshot))) return snapshot;
  if (format === CHUNKED_FORMAT && isChunkedSnapshot(snapshot)) return snapshot;
  if (Number.isInteger(format) && format !== PLAIN_FORMAT && format !== CHUNKED_FORMAT)
    throw new JournalError(`A snapshot has format ${format}, and this Tickwell reads up to format ${CHUNKED_FORMAT}`);
  throw new JournalError('A snapshot is damaged');
}

/** A patch can be read alone for its time, its players and the like. Its rows and timers are then incomplete. */
export function decodeSnapshot(record: JournalRecord): SnapshotRecord {
  return decodePatched([record]);
}

/** The state that a snapshot and its patches lead to. */
export function decodePatched([first, ...patches]: readonly JournalRecord[]): SnapshotRecord {
  const snapshot = decodeOne(first);
  if (snapshot.format === PLAIN_FORMAT && !patches.length) return snapshot;
  let newest = snapshot;
  const chunked = [first, ...patches].map((record): ChunkedLists => {
    if (record !== first) newest = decodeOne(record);
    if (newest.format !== CHUNKED_FORMAT) throw new JournalError('A patch does not fit its snapshot');
    return { lists: newest.lists, bytes: newest.bytes };
  });
  const { format, runtime, hash, state, beforeStart } = newest;
  return {
    format,
    runtime,
    hash,
    beforeStart,
    state: withLists({ ...state, dropped: snapshot.state.dropped }, chunked),
  };
}

export function encodeSteps(schema: Schema, entries: readonly JournalEntry[]): Uint8Array {
  return new StepBuffer(schema).encodedWith(entries);
}

/** A patch has none. */
export function decodeSteps(schema: Schema, data: Uint8Array): JournalEntry[] {
  if (holdsObject(data)) return [];
  const inputs = Object.keys(schema.inputs);
  const named = (fields: object, values: unknown[]): Payload =>
    Object.fromEntries(Object.keys(fields).map((name, i) => [name, values[i]]));
  const entries = decodeStored<(JournalEntry | unknown[])[]>(data);
  if (!areEntries(entries, inputs.length)) throw new JournalError('A record of steps is damaged');
  return entries.map((entry): JournalEntry => {
    if (!Array.isArray(entry)) return entry;
    if (entry[0] === INPUT) {
      const name = inputs[entry[2] as number];
      return { kind: 'input', player: entry[1] as number, name, payload: named(schema.inputs[name], entry.slice(3)) };
    }
    const sent = entry.slice(1) as [number, ...unknown[]][];
    return {
      kind: 'tick',
      controls: new Map(sent.map(([player, ...values]) => [player, named(schema.controls ?? {}, values)])),
    };
  });
}

/** Why a world stopped for good. */
export interface Ending {
  readonly cause: 'finished' | 'killed' | 'empty' | 'error' | 'stuck' | 'memory' | 'set-aside';
  /** For its players. */
  readonly reason: string;
  /** For the log: a stack, say. */
  readonly detail?: string;
}

/** Whether a world ended by a fault, and not by anyone's decision. Such a world can be brought back. */
export const isFault = (cause: string): boolean => cause !== 'finished' && cause !== 'killed' && cause !== 'empty';

/** One record on its way to the store, with all that commits in the same transaction. */
export interface JournalWrite {
  readonly world: number;
  readonly epoch: number;
  readonly record: JournalRecord;
  readonly effects: Effect[];
  /** The players' names that the record has in it. */
  readonly names: readonly PlayerName[];
  readonly ending: Ending | undefined;
  /** The play after this record was undone, and its scores go with it. */
  readonly rewoundTo: number | undefined;
  /** Whether these are just a ticking world's steps, whose commit nothing is waiting for. */
  readonly isRoutine: boolean;
}

/** A world as it was left: a snapshot, and any records after it. */
export interface StoredWorld {
  readonly level: Uint8Array;
  readonly records: readonly JournalRecord[];
  /** Whether the stored journal is damaged or incomplete past these records. */
  readonly damaged?: boolean;
  /** Scores and saves that the world made and no store took. */
  readonly unstored?: readonly Effect[];
  /** The code that wrote the world does not load. `records` is then a snapshot and its patches, named for the code to upgrade it. */
  readonly orphaned?: boolean;
  /** The last step may be one that threw and ended the world. */
  readonly endsInThrow?: boolean;
}
