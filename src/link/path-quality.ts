import { MAX_DATAGRAM_BYTES } from './packet.js';

/** The longest that a receiver keeps an ack back, in the hope of a packet to put it in. */
export const ACK_DELAY_MS = 50;
/** A client that sends inputs at least this often keeps an ack for the next of them. `timeoutMs` allows for it. */
export const RIDE_MS = 120;

const LOSS_WINDOW = 256;
const FIRST_WINDOW = 32 * MAX_DATAGRAM_BYTES;
const MIN_WINDOW = 2 * MAX_DATAGRAM_BYTES;
const MAX_WINDOW = 2 ** 20;
/** A round trip this much above the shortest means that a queue is filling on the way. */
const QUEUE_MS = 150;
/** Radio links lose packets with no congestion at all, so only this many of the last 64 count as a sign of it. */
const HEAVY_LOSS = 24;
/** How long after backing off no redundancy is sent. */
const CALM_MS = 2000;
/** The shortest round trip is forgotten after two of these, in case the route has changed. */
const SHORTEST_PERIOD_MS = 15_000;

/** Measures a link's round trip and loss, and from them decides how much may be in flight and how much to repeat. */
export class PathQuality {
  /** Until the first ack, a guess. */
  roundTripMs = 300;
  /** The most bytes that may be unacknowledged. */
  window = FIRST_WINDOW;
  #variation = 150;
  #measured = false;
  #shortest = [Infinity, Infinity];
  #shortestSince = -Infinity;
  readonly #fates = new Uint8Array(LOSS_WINDOW);
  #judged = 0;
  #lost = 0;
  #lostLately = 0;
  #backedOffAt = -Infinity;

  /** The share of recent packets that were lost. */
  get loss(): number {
    return this.#lost / Math.max(32, Math.min(this.#judged, LOSS_WINDOW));
  }

  /** How long after it was sent a packet counts as lost, if a later one has been acknowledged. */
  get overtakenMs(): number {
    return this.roundTripMs + Math.max(10, 2 * this.#variation);
  }

  /** How long after it was sent a packet counts as lost in any case. */
  get timeoutMs(): number {
    return this.roundTripMs + 4 * this.#variation + 3 * ACK_DELAY_MS;
  }

  isCongested(now: number): boolean {
    return now - this.#backedOffAt < CALM_MS + this.roundTripMs;
  }

  /** How many times to send a chunk again unasked. Two keep all but one in a thousand on time at 10% loss. */
  repeats(now: number): number {
    if (this.#lost === 0 || this.isCongested(now)) return 0;
    return this.loss < 0.02 ? 1 : 2;
  }

  sampled(roundTripMs: number, now: number): void {
    const error = this.#measured ? roundTripMs - this.roundTripMs : 0;
    this.#variation = this.#measured ? this.#variation + (Math.abs(error) - this.#variation) / 4 : roundTripMs / 2;
    this.roundTripMs = this.#measured ? this.roundTripMs + error / 8 : roundTripMs;
    this.#measured = true;
    if (now - this.#shortestSince > SHORTEST_PERIOD_MS) {
      this.#shortest = [Infinity, this.#shortest[0]];
      this.#shortestSince = now;
    }
    this.#shortest[0] = Math.min(this.#shortest[0], roundTripMs);
  }

  /** Notes what became of a packet of `bytes`, when `inFlight` were unacknowledged. */
  judge(lost: boolean, bytes: number, inFlight: number, now: number): void {
    const fates = this.#fates;
    const fate = lost ? 1 : 0;
    this.#lost += fate - fates[this.#judged % LOSS_WINDOW];
    this.#lostLately += fate - fates[(this.#judged + LOSS_WINDOW - 64) % LOSS_WINDOW];
    fates[this.#judged++ % LOSS_WINDOW] = fate;
    const queueing = this.roundTripMs > Math.min(this.#shortest[0], this.#shortest[1]) + QUEUE_MS;
    if (queueing || (lost && this.#lostLately >= HEAVY_LOSS)) this.backOff(inFlight, now);
    else if (!lost && inFlight > this.window / 4) {
      const growth = this.isCongested(now) ? (bytes * MAX_DATAGRAM_BYTES) / this.window : bytes;
      this.window = Math.min(MAX_WINDOW, this.window + growth);
    }
  }

  /** Halves what may be in flight, at most once in a round trip. */
  backOff(inFlight: number, now: number): void {
    if (now - this.#backedOffAt < this.roundTripMs) return;
    this.#backedOffAt = now;
    this.window = Math.max(MIN_WINDOW, Math.min(this.window, inFlight) / 2);
  }
}
