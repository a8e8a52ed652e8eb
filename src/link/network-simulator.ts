import type { Clock } from '../base/clock.js';
import { SeededRandom } from '../game/random.js';

/** What happens to packets going one way. Shares are from 0 to 1. */
export interface Conditions {
  readonly latencyMs?: number;
  /** Each packet takes up to this much longer. Jitter alone keeps packets in order. */
  readonly jitterMs?: number;
  readonly loss?: number;
  /** How many packets in a row a loss takes on average. Without it, losses are independent. */
  readonly burst?: number;
  readonly duplicates?: number;
  /** The share of packets that are held back long enough for later ones to overtake them. */
  readonly reorder?: number;
  /** A bottleneck, in front of which packets queue for up to `queueMs` and are then dropped. */
  readonly bytesPerSecond?: number;
  readonly queueMs?: number;
}

/** Packets on their way, in all. Past this they are dropped, or on a stream, delivered without more delay. */
const MAX_UNDER_WAY = 100_000;
const REORDER_MS = 60;
/** TCP resends no sooner than this after a loss that it has no later packets to notice by. */
const RESEND_MS = 40;

/** One direction of a simulated network. The same seed gives the same fate to each packet. */
export class NetworkSimulator {
  private readonly random: SeededRandom;
  private losing = false;
  private lastArrival = 0;
  private busyUntil = 0;
  private underWay = 0;
  private readonly stream: { due: number; deliver: () => void }[] = [];

  constructor(
    /** May be replaced at any time. */
    public conditions: Conditions,
    seed: number,
    private readonly clock: Clock,
  ) {
    const key = new Uint8Array(32);
    new DataView(key.buffer).setFloat64(0, seed);
    this.random = new SeededRandom(key);
  }

  private happens(share = 0): boolean {
    return share > 0 && this.random.float() < share;
  }

  /** Bursts follow a two-state model, tuned so that `loss` of all packets go. */
  private loses(): boolean {
    const { loss = 0, burst } = this.conditions;
    if (!burst || loss >= 1 || !loss) return this.happens(loss);
    this.losing = this.losing ? !this.happens(1 / burst) : this.happens(loss / (1 - loss) / burst);
    return this.losing;
  }

  private arrival(extraMs: number): number {
    const { latencyMs = 0, jitterMs = 0 } = this.conditions;
    const leaves = Math.max(this.clock.now(), this.busyUntil);
    this.lastArrival = Math.max(this.lastArrival, leaves + latencyMs + this.random.float(0, jitterMs) + extraMs);
    return this.lastArrival;
  }

  /** Sends a datagram: `deliver` runs never, once or twice. */
  datagram(bytes: number, deliver: () => void): void {
    const { duplicates, reorder, bytesPerSecond, queueMs = 1000 } = this.conditions;
    const now = this.clock.now();
    if (this.underWay >= MAX_UNDER_WAY || this.busyUntil - now > queueMs) return;
    if (bytesPerSecond) this.busyUntil = Math.max(now, this.busyUntil) + (1000 * bytes) / bytesPerSecond;
    if (this.loses()) return;
    const due = this.arrival(0);
    const late = (): number => this.random.float(REORDER_MS / 4, REORDER_MS);
    for (const delay of [this.happens(reorder) ? late() : 0, ...(this.happens(duplicates) ? [late()] : [])]) {
      this.underWay++;
      this.clock.after(due + delay - now, () => {
        this.underWay--;
        deliver();
      });
    }
  }

  /** Sends part of a TCP stream: it arrives once and in order, so a loss keeps all behind it waiting for the resend. */
  segment(deliver: () => void): void {
    let resends = 0;
    while (resends < 8 && this.loses()) resends++;
    const due = this.arrival(resends * (2 * (this.conditions.latencyMs ?? 0) + RESEND_MS));
    if (this.stream.push({ due, deliver }) > MAX_UNDER_WAY) this.stream.shift()?.deliver();
    this.clock.after(due - this.clock.now(), () => {
      while (this.stream.length && this.stream[0].due <= due) this.stream.shift()?.deliver();
    });
  }
}
