import type { Clock } from '../../base/clock.js';
import type { Rope } from '../../base/rope.js';
import { ownWork } from '../engine/own-work.js';
import type { WorldState } from '../engine/world-state.js';
import { encodeStored, encodeWithBytes } from './cbor.js';
import type { Chunks, Key } from './chunks.js';
import { CHUNKED_FORMAT, type SnapshotRecord, THIS_RUNTIME } from './records.js';
import { headOf } from './snapshot.js';
import { entryCount, listsOf, type WorldList } from './world-lists.js';

const CHUNK_BYTES = 16 * 1024;
const MAX_CHUNK_ENTRIES = 256;
/** A slice ends at either. The bytes take about 2 ms, but fifty times that while the garbage collector is marking. */
const SLICE_BYTES = 128 * 1024;
const SLICE_MS = 3;
/** Slices owe this many entries for each change, so that they gain on any world. */
const ENTRIES_PER_CHANGE = 2;
/** They may owe this share of the world's entries before one runs past its end. That outlasts a collector's marking. */
const MAX_OWED_SHARE = 1 / 2;

/** One list of a draft. */
class ListDraft implements Chunks<Uint8Array> {
  readonly all: Uint8Array[] = [];
  readonly changes: Uint8Array[] = [];
  /** The entries that have changed since they were last encoded. */
  readonly changed = new Set<Key>();
  /** How many entries the next chunk takes. */
  count = 4;
  private unread: Iterator<Key> | undefined;

  constructor(
    readonly list: WorldList,
    isPatch: boolean,
  ) {
    if (!isPatch) this.unread = list.keys();
  }

  get isCurrent(): boolean {
    return !this.unread && !this.changed.size;
  }

  /** Returns the chunk's length. */
  addChunk(): number {
    const chunks = this.unread ? this.all : this.changes;
    const items = this.unread ? this.takeUnread(this.unread) : this.takeChanged();
    if (!items.length) return 0;
    const chunk = encodeStored(items);
    chunks.push(chunk);
    this.count = Math.min(MAX_CHUNK_ENTRIES, 4 * this.count, Math.ceil((items.length * CHUNK_BYTES) / chunk.length));
    return chunk.length;
  }

  private takeUnread(unread: Iterator<Key>): unknown[] {
    const items: unknown[] = [];
    while (this.unread && items.length < this.count) {
      const { done, value: key } = unread.next();
      if (done) this.unread = undefined;
      else items.push(this.list.entry(key));
      this.changed.delete(key);
    }
    return items;
  }

  private takeChanged(): unknown[] {
    const items: unknown[] = [];
    for (const key of this.changed) {
      this.changed.delete(key);
      if (items.push(this.list.entry(key) ?? key) === this.count) break;
    }
    return items;
  }
}

/**
 * A large world's snapshot or patch, which is encoded in slices while the world plays on. What changes after it was
 * encoded is encoded again, so the record holds the world as it is when the draft is finished.
 */
export class SnapshotDraft {
  /** How many entries have changed, and wait to be encoded. */
  private waiting = 0;
  private owed = 0;
  private readonly lists: ListDraft[];

  /** A patch has only the changes that it is told of. */
  constructor(
    private readonly data: WorldState,
    readonly isPatch: boolean,
  ) {
    this.lists = listsOf(data).map((list) => new ListDraft(list, isPatch));
  }

  /** Returns how many changed entries wait. */
  note(list: number, key: Key): number {
    const { changed } = this.lists[list];
    const { size } = changed;
    this.owed += ENTRIES_PER_CHANGE;
    this.waiting += changed.add(key).size - size;
    return this.waiting;
  }

  /** Like `slice`, with nothing owed for the changes so far. */
  firstSlice(clock: Clock): boolean {
    this.owed = 0;
    return this.slice(clock);
  }

  /** Returns whether the draft has caught up with the world. */
  slice(clock: Clock): boolean {
    const deadline = clock.now() + SLICE_MS;
    const maxOwed = MAX_OWED_SHARE * entryCount(this.data);
    let bytesLeft = SLICE_BYTES;
    this.encodeWhile((entries, bytes) => {
      this.owed = Math.max(0, this.owed - entries);
      if (this.owed > maxOwed) return true;
      bytesLeft -= bytes;
      return bytesLeft > 0 && clock.now() < deadline;
    });
    this.waiting = this.lists.reduce((sum, { changed }) => sum + changed.size, 0);
    return this.lists.every(({ isCurrent }) => isCurrent);
  }

  private encodeWhile(goesOn: (entries: number, bytes: number) => boolean): void {
    ownWork(() => {
      for (const list of this.lists) while (!list.isCurrent) if (!goesOn(list.count, list.addChunk())) return;
    });
  }

  /** The record's data. It runs the `save` of each resource. */
  finish(beforeStart?: boolean): Rope {
    const { data, lists } = this;
    const head = headOf(data, data.resources.save());
    this.encodeWhile(() => true);
    const state = this.isPatch ? { ...head, dropped: undefined } : head;
    const record: SnapshotRecord = {
      format: CHUNKED_FORMAT,
      runtime: THIS_RUNTIME,
      hash: data.hash,
      state,
      beforeStart,
    };
    const lengthsOf = (chunks: Uint8Array[]): number[] => chunks.map(({ length }) => length);
    const lengths = lists.map(({ list, all, changes }) => [
      list.name,
      { all: lengthsOf(all), changes: lengthsOf(changes) },
    ]);
    return encodeWithBytes(
      { ...record, lists: Object.fromEntries(lengths) },
      lists.flatMap(({ all, changes }) => [...all, ...changes]),
    );
  }
}
