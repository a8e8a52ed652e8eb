import type { Duplex } from 'node:stream';
import type { Clock } from './clock.js';
import { barriersOf, type Counts, encodeMessage, LENGTH_BYTES, partsOf, receiptOf } from './pipe-format.js';
import type { Rope } from './rope.js';

/** A message waits for another pipe for this many checks at most. They are counted, since this process may be held up. */
export const MAX_CHECKS = 8;
export const CHECK_MS = 250;
/** An end that has nothing to say sends a receipt after it has read this many messages. */
const RECEIPT_EVERY = 16;
/** The other end is behind when it has not read this many messages, or a receipt's worth with this many bytes. */
export const MAX_UNREAD = { messages: 128, bytes: 2 ** 20 };

const NO_BARRIERS = new Map<number, number>();

export interface PipeListener {
  /** Bytes share their memory with the rest of the read, so copy any that are kept for long. */
  message(parts: unknown[]): void;
  /** Comes after every message that has arrived whole. */
  closed(): void;
  /** The pipe from that sender to this process, while there is one. */
  pipeFrom?(sender: number): Pipe | undefined;
}

/** Messages between two of the server's processes or threads. Each is a list of one or more parts. */
export class Pipe {
  readonly sent: Counts = { messages: 0, bytes: 0 };
  private readonly received: Counts = { messages: 0, bytes: 0 };
  private confirmed: Counts = { messages: 0, bytes: 0 };
  private sinceReceipt = 0;
  private readonly barriers = new Map<number, number>();
  private chunks: Buffer[] = [];
  private length = 0;
  /** How many bytes must have come before the next message is whole. */
  private needed = LENGTH_BYTES;
  private state: 'open' | 'ended' | 'closed' = 'open';
  private cancelCheck: (() => void) | undefined;
  private checks = 0;
  /** The pipes whose next message waits for this one. */
  private readonly waiting = new Set<Pipe>();

  constructor(
    private readonly stream: Duplex,
    private readonly clock: Clock,
    private readonly listener: PipeListener,
  ) {
    stream.on('data', (chunk: Buffer) => {
      this.chunks.push(chunk);
      this.length += chunk.length;
      this.deliver();
    });
    stream.on('error', () => {});
    stream.on('close', () => {
      this.state = 'ended';
      this.deliver();
    });
  }

  /** The bytes that the system has not yet taken. */
  get backlog(): number {
    return this.stream.writableLength;
  }

  /** Whether the other end has fallen behind. The system's buffers would hide that for seconds. */
  get isCongested(): boolean {
    const unread = this.sent.messages - this.confirmed.messages;
    const isLarge = this.sent.bytes - this.confirmed.bytes > MAX_UNREAD.bytes;
    return unread > (isLarge ? 1.5 * RECEIPT_EVERY : MAX_UNREAD.messages);
  }

  /**
   * The other end takes the next message only once it has had `count` messages from `sender`, who must have sent them
   * already. This keeps cause before effect when the two travel by different pipes.
   */
  after(sender: number, count: number): void {
    if (count) this.barriers.set(sender, count);
  }

  /** It is done with the parts when it returns, but for ropes. */
  send(parts: readonly unknown[]): void {
    const message = encodeMessage(parts, this.received, this.barriers);
    if (this.barriers.size) this.barriers.clear();
    this.sent.messages++;
    this.sent.bytes += message.length;
    this.write(message);
  }

  private write({ pieces }: Rope): void {
    const { stream } = this;
    this.sinceReceipt = 0;
    if (!stream.writable) return;
    if (pieces.length === 1) return void stream.write(pieces[0]);
    stream.cork();
    for (const piece of pieces) stream.write(piece);
    stream.uncork();
  }

  close(): void {
    this.stream.destroy();
  }

  private deliver(): void {
    while (this.length >= this.needed) {
      if (this.chunks.length > 1) this.chunks = [Buffer.concat(this.chunks)];
      const [bytes] = this.chunks;
      this.needed = bytes.readUInt32LE();
      if (bytes.length < this.needed) break;
      const message = bytes.subarray(0, this.needed);
      if (this.mustWait(message)) return;
      this.length -= message.length;
      this.chunks = this.length ? [bytes.subarray(message.length)] : [];
      this.needed = LENGTH_BYTES;
      this.take(message);
    }
    if (this.sinceReceipt >= RECEIPT_EVERY) this.write(encodeMessage([], this.received, NO_BARRIERS));
    if (this.state !== 'ended') return;
    this.state = 'closed';
    this.listener.closed();
    this.wakeOthers();
  }

  private take(message: Buffer): void {
    const parts = partsOf(message);
    this.confirmed = receiptOf(message);
    if (!parts.length) return;
    this.received.messages++;
    this.received.bytes += message.length;
    this.sinceReceipt++;
    this.listener.message(parts);
    this.wakeOthers();
  }

  private wakeOthers(): void {
    if (this.waiting.size) for (const pipe of [...this.waiting]) if (this.waiting.delete(pipe)) pipe.deliver();
  }

  private mustWait(message: Buffer): boolean {
    for (const [sender, count] of this.checks < MAX_CHECKS ? barriersOf(message) : []) {
      const other = this.listener.pipeFrom?.(sender);
      if (!other || other.state === 'closed' || other.received.messages >= count) continue;
      other.waiting.add(this);
      this.stream.pause();
      this.cancelCheck ??= this.clock.after(CHECK_MS, () => {
        this.cancelCheck = undefined;
        this.checks++;
        this.deliver();
      });
      return true;
    }
    if (!this.cancelCheck && !this.checks) return false;
    this.cancelCheck?.();
    this.cancelCheck = undefined;
    this.checks = 0;
    this.stream.resume();
    return false;
  }
}
