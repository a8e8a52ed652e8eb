import type { Clock } from '../../base/clock.js';
import { Rope } from '../../base/rope.js';
import type { Simulation } from '../engine/simulation.js';
import { encodeStored } from './cbor.js';
import type { Key } from './chunks.js';
import { PLAIN_FORMAT, type SnapshotRecord, THIS_RUNTIME } from './records.js';
import { takeSnapshot } from './snapshot.js';
import { SnapshotDraft } from './snapshot-draft.js';
import { entryCount, watchLists } from './world-lists.js';

/** A world is large with this many rows and timers, or with a snapshot of this size. */
export const LARGE_ENTRIES = 1000;
const LARGE_BYTES = 64 * 1024;
/** Roughly what the store spends on a record beside its data. */
const RECORD_BYTES = 128;
/** A recovery reads every record since the newest whole snapshot. This many are an hour of a world that ticks. */
export const MAX_RECORDS_BETWEEN = 32_768;
const SLICE_GAP_MS = 8;

/** A whole snapshot of a world as it is, made at once. */
export function encodeSnapshot(
  simulation: Simulation,
  isLarge = entryCount(simulation.data) >= LARGE_ENTRIES,
  beforeStart?: boolean,
): Uint8Array {
  const { data } = simulation;
  if (isLarge) return new SnapshotDraft(data, false).finish(beforeStart).join();
  const state = takeSnapshot(simulation);
  const record: SnapshotRecord = { format: PLAIN_FORMAT, runtime: THIS_RUNTIME, hash: data.hash, state, beforeStart };
  return encodeStored(record);
}

/**
 * Makes the snapshots of one journal. A small world's are whole, and made at once. A large world's are made in slices
 * between its ticks, and most are patches, which hold only what has changed since the one before.
 */
export class SnapshotMaker {
  /** Whether a draft has caught up with the world, and waits to be taken. */
  isReady = false;
  /** Absent in a small world, and once so much has changed that a whole snapshot costs little more. */
  private patch: SnapshotDraft | undefined;
  private maxPatchEntries = 0;
  private whole: SnapshotDraft | undefined;
  /** The draft that is being sliced, or is ready. */
  private next: SnapshotDraft | undefined;
  private cancelSlice: (() => void) | undefined;
  private wholeBytes = 0;
  /** What has been written since the newest whole snapshot. */
  private bytesSince = 0;
  private recordsSince = 0;

  constructor(
    private readonly simulation: Simulation,
    private readonly clock: Clock,
    /** Runs something for the world, and then flushes its journal. */
    private readonly resume: (action: () => void) => void,
  ) {}

  get isLarge(): boolean {
    return this.wholeBytes >= LARGE_BYTES || entryCount(this.simulation.data) >= LARGE_ENTRIES;
  }

  /** Returns whether `take` is cheap now. If not, the work goes on by itself until it `isReady`. */
  prepare(): boolean {
    if (this.isReady || !(this.patch || this.whole || this.isLarge)) return true;
    const draft = this.patch ?? this.whole ?? this.beginWhole();
    if (draft === this.next) return false;
    this.next = draft;
    this.isReady = draft.firstSlice(this.clock);
    if (!this.isReady) this.sliceLater();
    return this.isReady;
  }

  /** The world as it is. A patch builds on all that was taken before, so the caller must store each, or `reset`. */
  take(beforeStart?: boolean): { data: Rope; isPatch: boolean } {
    const { simulation } = this;
    const draft = (this.isReady ? this.next : undefined) ?? this.patch ?? this.whole;
    const isChunked = !!draft || this.isLarge;
    const data = draft?.finish() ?? new Rope([encodeSnapshot(simulation, isChunked, beforeStart)]);
    const isPatch = !!draft?.isPatch;
    if (isPatch) this.count(data);
    else Object.assign(this, { whole: undefined, wholeBytes: data.length, bytesSince: 0, recordsSince: 0 });
    this.isReady = false;
    if (!isChunked) return { data, isPatch };
    this.patch = this.isLarge ? new SnapshotDraft(simulation.data, true) : undefined;
    this.maxPatchEntries = entryCount(simulation.data) / 2;
    if (this.bytesSince >= this.wholeBytes || this.recordsSince >= MAX_RECORDS_BETWEEN)
      this.whole ??= this.beginWhole();
    this.next = this.whole;
    if (this.next) this.sliceLater();
    this.watch();
    return { data, isPatch };
  }

  /** Notes a record of steps or a patch, which a recovery would have to read. */
  count({ length }: Uint8Array | Rope): void {
    this.bytesSince += length + RECORD_BYTES;
    this.recordsSince++;
  }

  /** Drops all drafts, so that the next snapshot is whole. */
  reset(): void {
    this.cancelSlice?.();
    this.cancelSlice = this.patch = this.whole = this.next = undefined;
    this.isReady = false;
    this.watch();
  }

  private beginWhole(): SnapshotDraft {
    this.whole = new SnapshotDraft(this.simulation.data, false);
    this.watch();
    return this.whole;
  }

  private sliceLater(): void {
    this.cancelSlice ??= this.clock.after(SLICE_GAP_MS, () => {
      this.cancelSlice = undefined;
      this.resume(() => {
        if (!this.next || this.isReady) return;
        this.isReady = this.next.slice(this.clock);
        if (!this.isReady) this.sliceLater();
      });
    });
  }

  private watch(): void {
    watchLists(this.simulation.data, this.patch || this.whole ? (list, key) => this.note(list, key) : undefined);
  }

  private note(list: number, key: Key): void {
    const { patch } = this;
    this.whole?.note(list, key);
    // A patch that is being sliced is bounded by the slices.
    if (!patch || patch.note(list, key) <= this.maxPatchEntries || patch === this.next) return;
    this.patch = undefined;
    this.watch();
  }
}
