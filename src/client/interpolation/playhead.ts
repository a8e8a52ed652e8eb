/** Arrivals that the estimate is made from. */
const WINDOW = 128;
/** The share of recent frames that should have arrived by the time that they are drawn. */
const COVERED = 0.98;
/** How much faster or slower than real time the playhead runs while it adapts. */
const SLEW = 0.1;
const SNAP_MS = 500;
const SLACK_MS = 4;

/** Works out the world's clock from when its frames arrive, and which moment of it to draw. */
export class Playhead {
  /** For each recent frame, its time of arrival less its time in the world. */
  readonly #lags: number[] = [];
  #lastArrived: number | undefined;
  #fastest = 0;
  #spread = 0;
  /** What is taken from the local clock to get the moment drawn. */
  #offset: number | undefined;
  #lastDrawn = 0;
  #stale = false;
  readonly #tickMs: number;

  constructor(tickMs: number) {
    this.#tickMs = tickMs;
  }

  arrived(worldTime: number, now: number): void {
    // A frame that answers an input between two ticks bears the earlier one's time, and is not late for that.
    if (worldTime === this.#lastArrived) return;
    this.#lastArrived = worldTime;
    const lags = this.#lags;
    if (lags.push(now - worldTime) > WINDOW) lags.shift();
    this.#stale = true;
  }

  #estimate(): void {
    if (!this.#stale) return;
    this.#stale = false;
    const sorted = [...this.#lags].sort((a, b) => a - b);
    this.#fastest = sorted[0];
    this.#spread = Math.min(SNAP_MS, sorted[Math.floor((sorted.length - 1) * COVERED)] - this.#fastest);
    // A world that was overloaded has lost time for good, so what was measured before that no longer holds.
    const recent = this.#lags.slice(-16);
    if (Math.min(...recent) - this.#fastest > SNAP_MS) this.#lags.splice(0, Infinity, ...recent);
  }

  /** How far the moment drawn is behind the newest frame that could have arrived: a tick, and room for jitter. */
  get delayMs(): number {
    this.#estimate();
    return this.#tickMs + this.#spread + SLACK_MS;
  }

  /** The world's time as it would be in a frame that arrived just now by the fastest way. */
  newestTime(now: number): number {
    this.#estimate();
    return now - this.#fastest;
  }

  drawnTime(now: number): number {
    const target = this.delayMs + this.#fastest;
    const error = target - (this.#offset ?? Infinity);
    const step = (now - this.#lastDrawn) * SLEW;
    this.#offset = Math.abs(error) > SNAP_MS ? target : target - error + Math.max(-step, Math.min(step, error));
    this.#lastDrawn = now;
    return now - this.#offset;
  }
}
