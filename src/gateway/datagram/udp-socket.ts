import { createSocket, type Socket } from 'node:dgram';
import { Worker } from 'node:worker_threads';
import type { Clock } from '../../base/clock.js';
import type { Log } from '../../base/log.js';
import type { Address } from '../network/udp-address.js';

/** Where two sockets may share a port, Linux gives its datagrams to the one that was bound last. */
export const CAN_SHARE_PORT = process.platform === 'linux';
/** Node reads at most this many datagrams from a socket in one turn of its loop. */
export const READS_PER_TURN = 32;
/** How long every turn must have used all its reads before the thread is started. */
export const BEHIND_MS = 100;
/** The thread doubles the cost of a datagram, so it is stopped once the server has kept up for this long. */
export const CAUGHT_UP_MS = 2000;

/** A socket to bind to this address. It sends only to IP addresses, so it need not put off each send for a lookup. */
export function udpSocketFor(address: string): Socket {
  const family = address.includes(':') ? 6 : 4;
  return createSocket({
    type: `udp${family}`,
    recvBufferSize: 2 ** 22,
    reuseAddr: CAN_SHARE_PORT,
    lookup: (ip, _options, found) => found(null, ip, family),
  });
}

/** Datagrams in the order that they came: each one's sender and length, and all their bytes. */
export interface DatagramBatch {
  readonly senders: (Address & { readonly size: number })[];
  readonly bytes: Uint8Array;
}

/**
 * Reads the UDP port. A busy server has few turns, too few to read even its players' datagrams, which then wait for
 * seconds behind any flood. So a server that falls behind starts a thread to read for it, and takes a batch a turn.
 */
export class UdpSocket {
  private reader: Worker | undefined;
  private reads = 0;
  private behindSince = Infinity;
  private lastBehindAt = 0;
  private isWatching = false;
  private isClosed = false;

  constructor(
    private readonly socket: Socket,
    /** Without it, no thread is started. */
    private readonly readerEntry: URL | undefined,
    private readonly parts: { readonly clock: Clock; readonly log: Log },
    private readonly receive: (datagram: Buffer, from: Address) => void,
  ) {
    socket.on('message', (datagram, from) => {
      this.reads++;
      receive(datagram, from);
      if (!this.isWatching) setImmediate(this.afterTurn);
      this.isWatching = true;
    });
  }

  /** Whether this turn has used all its reads, or a thread reads in its place. */
  get mayHaveMore(): boolean {
    return this.reads >= READS_PER_TURN || this.behindSince < Infinity || !!this.reader;
  }

  /** Notes how many datagrams a turn has brought, and returns whether the server is behind. */
  private noteTurn(datagrams: number): boolean {
    const now = this.parts.clock.now();
    this.behindSince = datagrams >= READS_PER_TURN ? Math.min(this.behindSince, now) : Infinity;
    const isBehind = now - this.behindSince >= BEHIND_MS;
    if (isBehind) this.lastBehindAt = now;
    return isBehind;
  }

  /** After a full turn the next is looked at too, even if it reads nothing. */
  private readonly afterTurn = (): void => {
    const { reads } = this;
    this.reads = 0;
    this.isWatching = reads >= READS_PER_TURN && !this.isClosed;
    const isBehind = this.noteTurn(reads) && this.isWatching;
    if (isBehind && CAN_SHARE_PORT && this.readerEntry) this.startReader(this.readerEntry);
    else if (this.isWatching) setImmediate(this.afterTurn);
  };

  private startReader(entry: URL): void {
    const reader = new Worker(entry, {
      workerData: this.socket.address(),
      execArgv: [],
      resourceLimits: { maxYoungGenerationSizeMb: 3 },
    });
    this.reader = reader;
    // Its socket goes with it, and the first one gets the datagrams again.
    reader.on('error', (error) => this.parts.log.error(`The thread that reads UDP failed: ${error.message}`));
    reader.on('message', ({ senders, bytes }: DatagramBatch) => {
      let at = 0;
      for (const from of senders) {
        this.receive(Buffer.from(bytes.buffer, bytes.byteOffset + at, from.size), from);
        at += from.size;
      }
      if (reader !== this.reader) return;
      this.noteTurn(senders.length);
      const isLast = this.parts.clock.now() - this.lastBehindAt >= CAUGHT_UP_MS;
      setImmediate(() => reader.postMessage(isLast));
      if (isLast) this.readAlone();
    });
  }

  private readAlone(): void {
    this.reader = undefined;
    this.reads = 0;
    this.behindSince = Infinity;
    this.isWatching = false;
  }

  async close(): Promise<void> {
    this.isClosed = true;
    await this.reader?.terminate();
  }
}
