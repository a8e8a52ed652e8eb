import type { Clock } from '../base/clock.js';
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

/** A chunk in the queue. Chunks and flights are linked lists, since arrays and maps made most of a server's garbage. */
interface Outgoing extends Chunk {
  /** The whole message, of which this is a part. */
  readonly message: Message;
  readonly queuedAt: number;
  readonly bulk: boolean;
  sentAt: number;
  sends: number;
  /** The packets that hold it and are neither acknowledged nor lost. */
  carriers: number;
  acked: boolean;
  next: Outgoing | undefined;
}

interface Flight {
  readonly number: number;
  readonly sentAt: number;
  readonly bytes: number;
  readonly chunks: readonly Outgoing[];
  next: Flight | undefined;
}

const NO_CHUNKS: readonly Chunk[] = [];
const utf8 = new TextEncoder();

const hasArrived = (number: number, { newest, before }: Ack): boolean =>
  number === newest || (newest - number <= 32 && ((before >>> (newest - 1 - number)) & 1) === 1);

/** The sending half of a link: what is queued, what is in flight, and what goes into the next packet. */
export class Outbox {
  readonly path = new PathQuality();
  /** The bytes that have not been sent even once. */
  unsentBytes = 0;
  /** The bytes of chunks that were sent, counting each copy. */
  sentBytes = 0;
  /** The oldest chunk that is not acknowledged, the first that has not been sent, and the newest. */
  #oldest: Outgoing | undefined;
  #unsent: Outgoing | undefined;
  #newest: Outgoing | undefined;
  /** Unless this is set, each chunk that was sent is acknowledged or on its way, and on a clean link needs no look. */
  #mayHaveLost = false;
  private nextIndex = 0;
  #firstFlight: Flight | undefined;
  #lastFlight: Flight | undefined;
  /** Packets whose ack is overdue. Their chunks go again, but only an ack can tell a loss from a busy receiver. */
  readonly #overdue: Flight[] = [];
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
    return Math.max(this.#oldest?.queuedAt ?? Infinity, this.#progressAt);
  }

  /** Whether messages are queued faster than they leave. A wait that bulk has caused does not show that. */
  isLagging(clock: Pick<Clock, 'now'>): boolean {
    const next = this.#unsent;
    return !!next && !next.bulk && clock.now() - next.queuedAt > this.#behindMs + LAGGING_MS;
  }

  /** The messages that may not have arrived, oldest first. */
  undelivered(): Message[] {
    const messages: Message[] = [];
    for (let chunk = this.#oldest; chunk; chunk = chunk.next) if (chunk.last) messages.push(chunk.message);
    return messages;
  }

  /** Bytes must not change afterwards. */
  push(message: Message, now: number): void {
    const text = typeof message === 'string';
    const whole = text ? utf8.encode(message) : message;
    const count = Math.max(1, Math.ceil(whole.length / CHUNK_BYTES));
    for (let i = 0; i < count; i++) {
      const bytes = count === 1 ? whole : whole.subarray(i * CHUNK_BYTES, (i + 1) * CHUNK_BYTES);
      const bulk = count > MAX_REPEATED_CHUNKS;
      const chunk: Outgoing = {
        index: this.nextIndex++,
        last: i === count - 1,
        text,
        bytes,
        message,
        queuedAt: now,
        bulk,
        sentAt: 0,
        sends: 0,
        carriers: 0,
        acked: false,
        next: undefined,
      };
      if (this.#newest) this.#newest.next = chunk;
      this.#newest = chunk;
      this.#oldest ??= chunk;
      this.#unsent ??= chunk;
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
    let deadline = this.#firstFlight ? this.#lostAt(this.#firstFlight) : Infinity;
    const repeats = this.#hasRoom ? this.#repeats(now) : 0;
    for (let chunk = this.#oldest; repeats && chunk && chunk !== this.#unsent; chunk = chunk.next) {
      const { acked, bulk, sends, sentAt } = chunk;
      if (!acked && !bulk && sends <= repeats) deadline = Math.min(deadline, sentAt + REPEAT_MAX_MS);
    }
    return deadline;
  }

  /** The chunks for one more packet, or none if nothing is worth a packet now. `regardless` says that one goes anyway. */
  pick(now: number, regardless: boolean): readonly Chunk[] {
    const repeats = this.#repeats(now);
    if (!this.#hasRoom) return NO_CHUNKS;
    if (repeats || this.#mayHaveLost || this.#unsent?.next) return this.#pickSeveral(now, regardless, repeats);
    return this.#unsent && this.#isInWindow(this.#unsent) ? [this.#takeUnsent(this.#unsent, now)] : NO_CHUNKS;
  }

  #pickSeveral(now: number, regardless: boolean, repeats: number): Chunk[] {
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
    const first = repeats || this.#mayHaveLost ? this.#oldest : undefined;
    this.#mayHaveLost = false;
    for (let chunk = first; chunk && chunk !== this.#unsent; chunk = chunk.next) {
      if (chunk.acked) continue;
      this.#mayHaveLost ||= !chunk.carriers;
      const repeatable = !chunk.bulk && chunk.sends <= repeats;
      if (chunk.carriers === 0 || (repeatable && now >= chunk.sentAt + REPEAT_MAX_MS)) add(chunk);
      else if (repeatable && now >= chunk.sentAt + REPEAT_MIN_MS) spare.push(chunk);
    }
    while (this.#unsent && this.#isInWindow(this.#unsent) && add(this.#unsent)) this.#takeUnsent(this.#unsent, now);
    if (picked.length || regardless) for (const chunk of spare) add(chunk);
    return spare.length ? picked.sort((a, b) => a.index - b.index) : picked;
  }

  #isInWindow({ index }: Outgoing): boolean {
    return index - (this.#oldest as Outgoing).index < CHUNK_WINDOW;
  }

  #takeUnsent(chunk: Outgoing, now: number): Outgoing {
    this.#unsent = chunk.next;
    this.unsentBytes -= chunk.bytes.length;
    this.#behindMs = Math.min(now - chunk.queuedAt, chunk.bulk ? Infinity : this.#behindMs);
    return chunk;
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
    const flight = { number, sentAt: now, bytes, chunks, next: undefined };
    if (this.#lastFlight) this.#lastFlight.next = flight;
    this.#lastFlight = flight;
    this.#firstFlight ??= flight;
  }

  acknowledge(ack: Ack, now: number): void {
    const { newest } = ack;
    const overdue = this.#overdue;
    if (newest > this.newestAcked) {
      const timed = this.#flightOf(newest);
      if (timed) this.path.sampled(Math.max(0, now - timed.sentAt - ack.delayMs), now);
      this.newestAcked = newest;
      this.#progressAt = now;
      this.#timeouts = 0;
    }
    while (overdue.length && overdue[0].number <= newest) {
      const flight = overdue.shift() as Flight;
      this.#judge(flight, !hasArrived(flight.number, ack), now);
    }
    let before: Flight | undefined;
    for (let flight = this.#firstFlight; flight && flight.number <= newest; ) {
      const { next } = flight;
      if (hasArrived(flight.number, ack)) {
        this.#judge(flight, false, now);
        this.#land(flight, before);
      } else before = flight;
      flight = next;
    }
    this.#dropDelivered(ack.delivered);
  }

  #flightOf(number: number): Flight | undefined {
    let flight = this.#firstFlight;
    while (flight && flight.number < number) flight = flight.next;
    return flight?.number === number ? flight : this.#overdue.find((overdue) => overdue.number === number);
  }

  #dropDelivered(delivered: number): void {
    for (let chunk = this.#oldest; chunk && chunk !== this.#unsent; chunk = this.#oldest) {
      if (!chunk.acked && chunk.index >= delivered) return;
      this.#oldest = chunk.next;
      // A dead chunk that has grown old would keep all the later ones from being collected young.
      chunk.next = undefined;
      if (!this.#oldest) this.#newest = undefined;
    }
  }

  #lostAt({ number, sentAt }: Flight): number {
    const { overtakenMs, timeoutMs } = this.path;
    // Doubling stops at a second, so that a link which heals is noticed well within its timeout.
    return (
      sentAt +
      (number < this.newestAcked ? overtakenMs : Math.max(timeoutMs, Math.min(1000, timeoutMs * 2 ** this.#timeouts)))
    );
  }

  declareLosses(now: number): void {
    let timedOut = false;
    for (let flight = this.#firstFlight; flight && now >= this.#lostAt(flight); flight = this.#firstFlight) {
      if (flight.number < this.newestAcked) this.#judge(flight, true, now);
      else {
        timedOut = true;
        if (this.#overdue.length < MAX_OVERDUE) this.#overdue.push(flight);
      }
      this.#land(flight);
    }
    if (timedOut && ++this.#timeouts > 1) this.path.backOff(this.path.window, now);
  }

  #judge({ bytes, chunks }: Flight, lost: boolean, now: number): void {
    this.path.judge(lost, bytes, this.#inFlight, now);
    if (!lost) for (const chunk of chunks) chunk.acked = true;
  }

  /** `before` is the flight that leads to this one, unless it is the first. */
  #land(flight: Flight, before?: Flight): void {
    if (before) before.next = flight.next;
    else this.#firstFlight = flight.next;
    if (!flight.next) this.#lastFlight = before;
    flight.next = undefined;
    this.#inFlight -= flight.bytes;
    for (const chunk of flight.chunks) if (!--chunk.carriers && !chunk.acked) this.#mayHaveLost = true;
  }
}
