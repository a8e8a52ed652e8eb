import type { Duplex } from 'node:stream';
import type { Clock } from '../../base/clock.js';
import { Pipe } from '../../base/pipe.js';
import type { Query, QueryResult } from '../queries/queries.js';
import { appendsOf } from './packed-appends.js';

/** Far longer than a connection can wait to be accepted. */
const REMEMBER_DEAD_MS = 60_000;

/** By world: the numbers that its host sent with its last record, which say how far the journal covers its inputs. */
export type Covered = Map<number, readonly number[]>;

export interface HostOptions {
  /** With this, the store takes records from hosts that know it. */
  readonly hostSecret?: string;
}

export interface HostsOpened {
  readonly hostPort?: number;
}

/** Asks for `JournalPipes.drain`, and is answered like a query. */
export interface Drain {
  readonly id: number;
  readonly host: number;
}

interface HostEnd {
  readonly stream: Duplex;
  readonly pipe: Pipe;
  readonly covered: Covered;
  readonly closed: Promise<void>;
}

/**
 * The store's end of the hosts' journals. A host's message is some numbers and then its records. The answer has a byte
 * for each record, which says whether it was taken, or else is the text of an error.
 */
export class JournalPipes {
  private readonly hosts = new Map<number, HostEnd>();
  private readonly dead = new Set<number>();
  /** Its queries have ids below 0, so that they are told from the server's. Hosts bound them. */
  private readonly asked = new Map<number, Pipe>();
  private lastId = 0;

  constructor(
    private readonly clock: Clock,
    private readonly ask: (queries: Query[]) => void,
  ) {}

  accept(stream: Duplex, host: number): void {
    if (this.dead.has(host)) return void stream.destroy();
    const covered: Covered = new Map();
    let close = (): void => {};
    const closed = new Promise<void>((resolve) => {
      close = resolve;
    });
    const pipe: Pipe = new Pipe(stream, this.clock, {
      message: (parts) => this.append(pipe, covered, parts),
      closed: close,
      pipeFrom: (sender) => this.hosts.get(sender)?.pipe,
    });
    this.hosts.set(host, { stream, pipe, covered, closed });
  }

  private append(pipe: Pipe, covered: Covered, parts: unknown[]): void {
    const numbers = parts.splice(
      0,
      parts.findIndex((part) => typeof part !== 'number'),
    ) as number[];
    const appends = appendsOf(parts);
    for (const { world, ending } of appends) {
      if (ending) covered.delete(world);
      else covered.set(world, numbers);
    }
    this.asked.set(--this.lastId, pipe);
    this.ask([{ id: this.lastId, name: 'append', args: [appends] }]);
  }

  /** Passes on the results that are for hosts, and returns the others. */
  answer(results: QueryResult[]): QueryResult[] {
    // A commit answers several writes of a host, and this makes those answers one packet.
    for (const { stream } of this.hosts.values()) stream.cork();
    const others = results.filter(({ id, value, error }) => {
      this.asked.get(id)?.send([error ?? Uint8Array.from(value as number[])]);
      return !this.asked.delete(id);
    });
    for (const { stream } of this.hosts.values()) stream.uncork();
    return others;
  }

  /** For a host that has died: settles when all that it sent is queued, so that every later read finds it. */
  async drain(host: number): Promise<Covered> {
    const end = this.hosts.get(host);
    this.dead.add(host);
    this.clock.after(REMEMBER_DEAD_MS, () => this.dead.delete(host));
    await end?.closed;
    this.hosts.delete(host);
    return end?.covered ?? new Map();
  }
}
