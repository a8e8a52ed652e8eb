import type { StoredRecord } from '../store/journal/queries.js';
import type { Store } from '../store/store.js';
import type { PooledHost } from '../supervisor/hosts/host-pool.js';
import { atNewestPatch, isPatch } from '../world/journal/patches.js';
import { LobbyError } from './errors.js';

/** The most records that are read at once, and so from one snapshot or patch on: about eight minutes of ticks. */
export const MAX_STRETCH = 4096;
const MAX_KNOWN_TIMES = 10_000;

/** The play from one snapshot or patch to the next. */
export interface Stretch {
  readonly seq: number;
  readonly time: number;
  /** A snapshot, its patches up to `seq`, and the steps behind them. */
  readonly records: StoredRecord[];
}

/** Where a snapshot or a patch lies. */
interface Mark {
  readonly seq: number;
  readonly time: number;
}

const nothingKept = (id: number): LobbyError => new LobbyError('unknown-world', `No play of world ${id} is kept`);

/** The last mark that is not after `time`, or else the first, and the one after it. Damaged ones are passed over. */
async function search(
  all: readonly number[],
  time: number,
  markAt: (seq: number) => Promise<Mark | undefined>,
): Promise<{ at?: Mark; after?: Mark }> {
  let seqs = all;
  let at: Mark | undefined;
  let after: Mark | undefined;
  while (seqs.length) {
    const middle = seqs.length >> 1;
    const mark = await markAt(seqs[middle]);
    if (!mark) seqs = seqs.toSpliced(middle, 1);
    else if (mark.time <= time) [at, seqs] = [mark, seqs.slice(middle + 1)];
    else [after, seqs] = [mark, seqs.slice(0, middle)];
  }
  return at || !after ? { at, after } : search(all, after.time, markAt);
}

/** The snapshot that these records begin with, and its patches. */
const marksIn = (records: readonly StoredRecord[]): number[] => atNewestPatch(records).state.map(({ seq }) => seq);

function stretchIn(records: readonly StoredRecord[], mark: Mark): Stretch {
  const end = records.findIndex((record) => record.seq > mark.seq && isPatch(record));
  const { state, steps } = atNewestPatch(end < 0 ? records : records.slice(0, end));
  return { ...mark, records: [...state, ...steps] };
}

/** Finds where in a journal a moment lies. */
export class ReplayStretches {
  /** The times of snapshots and patches, by world and `seq`. Only a host reads them, since one can be large. */
  private readonly times = new Map<string, number>();

  constructor(private readonly store: Store) {}

  /** The time at which the kept play begins. */
  async start(host: PooledHost, id: number): Promise<number> {
    return (await this.snapshotAt(host, id, -Infinity)).at.time;
  }

  /** The stretch that holds a moment, or else the nearest, and when the next takes over. */
  async at(host: PooledHost, id: number, time: number): Promise<Stretch & { until?: number }> {
    const { records, at, after } = await this.locate(host, id, time);
    return { ...stretchIn(records, at), until: after?.time };
  }

  /** That stretch and those before it, newest first. `isFirst` marks the last that can come. */
  async *backFrom(host: PooledHost, id: number, time: number): AsyncGenerator<Stretch & { isFirst: boolean }> {
    const found = await this.locate(host, id, time);
    const snapshots = (await this.store.query('snapshotsOf', id)).filter((seq) => seq < found.records[0].seq);
    let { records } = found;
    let marks = marksIn(records).filter((seq) => seq <= found.at.seq);
    while (marks.length || snapshots.length) {
      if (marks.length) {
        const mark = await this.mark(host, id, marks.pop() as number);
        if (mark) yield { ...stretchIn(records, mark), isFirst: !marks.length && !snapshots.length };
      } else {
        records = await this.read(id, snapshots.pop() as number);
        marks = marksIn(records);
      }
    }
  }

  private async locate(
    host: PooledHost,
    id: number,
    time: number,
  ): Promise<{ records: StoredRecord[]; at: Mark; after?: Mark }> {
    const whole = await this.snapshotAt(host, id, time);
    const records = await this.read(id, whole.at.seq);
    const { at, after = whole.after } = await search(marksIn(records), time, (seq) => this.mark(host, id, seq));
    if (at) return { records, at, after };
    throw nothingKept(id);
  }

  private async snapshotAt(host: PooledHost, id: number, time: number): Promise<{ at: Mark; after?: Mark }> {
    const seqs = await this.store.query('snapshotsOf', id);
    const { at, after } = await search(seqs, time, (seq) => this.mark(host, id, seq));
    if (at) return { at, after };
    throw nothingKept(id);
  }

  /** A whole snapshot and the records up to the next. */
  private async read(id: number, seq: number): Promise<StoredRecord[]> {
    let page = await this.store.query('stretch', id, seq, MAX_STRETCH);
    let records = page;
    while (page.length === MAX_STRETCH && page.some(isPatch)) {
      page = await this.store.query('stretch', id, seq + records.length, MAX_STRETCH);
      if (page[0]?.kind !== 'steps') break;
      records = records.concat(page);
    }
    return records;
  }

  private async mark(host: PooledHost, id: number, seq: number): Promise<Mark | undefined> {
    const key = `${id} ${seq}`;
    let time = this.times.get(key);
    if (time === undefined) {
      const [record] = await this.store.query('stretch', id, seq, 1);
      if (!record) return undefined;
      time = await host.ask('timeOf', { record });
      if (this.times.size >= MAX_KNOWN_TIMES) this.times.clear();
      this.times.set(key, time);
    }
    return { seq, time };
  }
}
