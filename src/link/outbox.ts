import { CHUNK_WINDOW, type Message } from './inbox.js';
import { type Ack, CHUNK_OVERHEAD, CHUNK_ROOM, type Chunk } from './packet.js';
import { PathQuality } from './path-quality.js';

const CHUNK_BYTES = CHUNK_ROOM - CHUNK_OVERHEAD;
/** A message of more chunks than this is bulk: it is sent again only when lost. */
const MAX_REPEATED_CHUNKS = 4;
/** Copies are spread out, since losses come in bursts. One waits this long at least, for a packet to ride in. */
const REPEAT_MIN_MS = 15;
/** After this long it gets a packet of its own. */
const REPEAT_MAX_MS = 50;
/** What a packet counts for in the window, beside its chunks. */
const PACKET_OVERHEAD = 64;
/** A message that has waited this long to be sent means that the link cannot keep up. */
export const LAGGING_MS = 1000;
const MAX_OVERDUE = 256;

interface Outgoing extends Chunk {
  readonly queuedAt: number;
  readonly bulk: boolean;
  sentAt: number;
  sends: number;
  /** The packets that hold it and are neither acknowledged nor lost. */
  carriers: number;
  acked: boolean;
}

interface Flight {
  readonly sentAt: number;
  readonly bytes: number;
  readonly chunks: readonly Outgoing[];
}

const utf8 = new TextEncoder();

/** The sending half of a link: what is queued, what is in flight, and what goes into the next packet. */
export class Outbox {
  readonly path = new PathQuality();
  /** How many messages the other end has received with none missing among them. */
  messagesDelivered = 0;
  /** The bytes that have not been sent even once. */
  unsentBytes = 0;
  /** The bytes of chunks that were sent, counting each copy. */
  sentBytes = 0;
  /** From the oldest chunk that is not acknowledged. The first `sent` have been sent. */
  readonly #chunks: Outgoing[] = [];
  #sent = 0;
  /** Unless this is set, each chunk that was sent is acknowledged or on its way, and on a clean link needs no look. */
  #mayHaveLost = false;
  private nextIndex = 0;
  readonly #flights = new Map<number, Flight>();
  /** Packets whose ack is overdue. Their chunks go again, but only an ack can tell a loss from a busy receiver. */
  readonly #overdue = new Map<number, Flight>();
  #inFlight = 0;
  newestAcked = -1;
  /** Timeouts since the last ack. Each doubles the next. */
  #timeouts = 0;
  #progressAt = -Infinity;
  /** How far behind bulk has put the queue. It falls as the queue catches up. */
  #behindMs = 0;
  readonly #eager: boolean;

  /** With `eager`, chunks are repeated until acknowledged even on a clean link, which suits small and urgent inputs. */
  constructor(eager: boolean) {
    this.#eager = eager;
  }

  /** Since when chunks have waited with no packet acknowledged. */
  get stuckSince(): number {
    return Math.max(this.#chunks[0]?.queuedAt ?? Infinity, this.#progressAt);
  }

  /** Whether messages are queued faster than they leave. A wait that bulk has caused does not show that. */
  isLagging(now: number): boolean {
    const next = this.#chunks.at(this.#sent);
    return !!next && !next.bulk && now - next.queuedAt > this.#behindMs + LAGGING_MS;
  }

  /** Bytes must not change afterwards. */
  push(message: Message, now: number): void {
    const text = typeof message === 'string';
    const whole = text ? utf8.encode(message) : message;
    const count = Math.max(1, Math.ceil(whole.length / CHUNK_BYTES));
    for (let i = 0; i < count; i++) {
      const bytes = count === 1 ? whole : whole.subarray(i * CHUNK_BYTES, (i + 1) * CHUNK_BYTES);
      const bulk = count > MAX_REPEATED_CHUNKS;
      this.#chunks.push({
        index: this.nextIndex++,
        last: i === count - 1,
        text,
        bytes,
        queuedAt: now,
        bulk,
        sentAt: 0,
        sends: 0,
        carriers: 0,
        acked: false,
      });
    }
    this.unsentBytes += whole.length;
  }

  #repeats(now: number): number {
    return this.#eager && !this.path.isCongested(now) && !this.#timeouts ? Infinity : this.path.repeats(now);
  }

  get #hasRoom(): boolean {
    return this.#inFlight < this.path.window;
  }

  /** When the outbox next has a packet to send or a loss to declare, unless an ack comes first. */
  nextDeadline(now: number): number {
    let deadline = Infinity;
    for (const [number, flight] of this.#flights) {
      deadline = this.#lostAt(number, flight);
      break;
    }
    const repeats = this.#hasRoom ? this.#repeats(now) : 0;
    for (let i = 0; repeats && i < this.#sent; i++) {
      const { acked, bulk, sends, sentAt } = this.#chunks[i];
      if (!acked && !bulk && sends <= repeats) deadline = Math.min(deadline, sentAt + REPEAT_MAX_MS);
    }
    return deadline;
  }

  /** The chunks for one more packet, or none if nothing is worth a packet now. `regardless` says that one goes anyway. */
  pick(now: number, regardless: boolean): Chunk[] {
    const chunks = this.#chunks;
    const repeats = this.#repeats(now);
    if (!this.#hasRoom || !(repeats || this.#mayHaveLost || this.#sent < chunks.length)) return [];
    const picked: Outgoing[] = [];
    const spare: Outgoing[] = [];
    let room = CHUNK_ROOM;
    const add = (chunk: Outgoing): boolean => {
      const size = chunk.bytes.length + CHUNK_OVERHEAD;
      if (size > room) return false;
      room -= size;
      picked.push(chunk);
      return true;
    };
    const sent = repeats || this.#mayHaveLost ? this.#sent : 0;
    this.#mayHaveLost = false;
    for (let i = 0; i < sent; i++) {
      const chunk = chunks[i];
      if (chunk.acked) continue;
      this.#mayHaveLost ||= !chunk.carriers;
      const repeatable = !chunk.bulk && chunk.sends <= repeats;
      if (chunk.carriers === 0 || (repeatable && now >= chunk.sentAt + REPEAT_MAX_MS)) add(chunk);
      else if (repeatable && now >= chunk.sentAt + REPEAT_MIN_MS) spare.push(chunk);
    }
    while (this.#sent < Math.min(chunks.length, CHUNK_WINDOW) && add(chunks[this.#sent])) {
      const chunk = chunks[this.#sent++];
      this.unsentBytes -= chunk.bytes.length;
      this.#behindMs = Math.min(now - chunk.queuedAt, chunk.bulk ? Infinity : this.#behindMs);
    }
    if (picked.length || regardless) for (const chunk of spare) add(chunk);
    return spare.length ? picked.sort((a, b) => a.index - b.index) : picked;
  }

  /** Notes a packet that wants an ack, and holds what `pick` gave. */
  launch(number: number, picked: readonly Chunk[], now: number): void {
    const chunks = picked as readonly Outgoing[];
    let bytes = PACKET_OVERHEAD;
    for (const chunk of chunks) {
      chunk.sentAt = now;
      chunk.sends++;
      chunk.carriers++;
      bytes += chunk.bytes.length;
    }
    this.sentBytes += bytes - PACKET_OVERHEAD;
    this.#inFlight += bytes;
    this.#flights.set(number, { sentAt: now, bytes, chunks });
  }

  acknowledge({ newest, delayMs, before, delivered }: Ack, now: number): void {
    const timed = newest > this.newestAcked ? (this.#flights.get(newest) ?? this.#overdue.get(newest)) : undefined;
    if (timed) this.path.sampled(Math.max(0, now - timed.sentAt - delayMs), now);
    if (newest > this.newestAcked) {
      this.newestAcked = newest;
      this.#progressAt = now;
      this.#timeouts = 0;
    }
    const arrived = (number: number): boolean =>
      number === newest || (newest - number <= 32 && ((before >>> (newest - 1 - number)) & 1) === 1);
    for (const [number, flight] of this.#overdue) {
      if (number > newest) break;
      this.#overdue.delete(number);
      this.#judge(flight, !arrived(number), now);
    }
    for (const [number, flight] of this.#flights) {
      if (number > newest) break;
      if (!arrived(number)) continue;
      this.#judge(flight, false, now);
      this.#land(number, flight);
    }
    let done = 0;
    for (; done < this.#sent && (this.#chunks[done].acked || this.#chunks[done].index < delivered); done++) {
      if (this.#chunks[done].last) this.messagesDelivered++;
    }
    this.#chunks.splice(0, done);
    this.#sent -= done;
  }

  #lostAt(number: number, { sentAt }: Flight): number {
    const { overtakenMs, timeoutMs } = this.path;
    // Doubling stops at a second, so that a link which heals is noticed well within its timeout.
    return (
      sentAt +
      (number < this.newestAcked ? overtakenMs : Math.max(timeoutMs, Math.min(1000, timeoutMs * 2 ** this.#timeouts)))
    );
  }

  declareLosses(now: number): void {
    let timedOut = false;
    for (const [number, flight] of this.#flights) {
      if (now < this.#lostAt(number, flight)) break;
      if (number < this.newestAcked) this.#judge(flight, true, now);
      else {
        timedOut = true;
        if (this.#overdue.size < MAX_OVERDUE) this.#overdue.set(number, flight);
      }
      this.#land(number, flight);
    }
    if (timedOut && ++this.#timeouts > 1) this.path.backOff(this.path.window, now);
  }

  #judge({ bytes, chunks }: Flight, lost: boolean, now: number): void {
    this.path.judge(lost, bytes, this.#inFlight, now);
    if (!lost) for (const chunk of chunks) chunk.acked = true;
  }

  #land(number: number, flight: Flight): void {
    this.#flights.delete(number);
    this.#inFlight -= flight.bytes;
    for (const chunk of flight.chunks) if (!--chunk.carriers && !chunk.acked) this.#mayHaveLost = true;
  }
}
