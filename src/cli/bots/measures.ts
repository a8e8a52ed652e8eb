import { createHistogram, monitorEventLoopDelay, performance } from 'node:perf_hooks';

const MAX_ERROR_GROUPS = 50;
const LOOP_SAMPLE_MS = 10;

export interface Percentiles {
  readonly count: number;
  readonly p50: number;
  readonly p90: number;
  readonly p99: number;
  readonly max: number;
}

export interface ErrorGroup {
  readonly kind: string;
  /** The first of the messages that differ only in their numbers. */
  readonly message: string;
  count: number;
}

export const rounded = (value: number, digits = 1): number => Number(value.toFixed(digits));

/** Lengths of time, in a fixed amount of memory. */
export class Durations {
  private readonly microseconds = createHistogram();

  add(ms: number): void {
    this.microseconds.record(Math.max(1, Math.round(ms * 1000)));
  }

  percentiles(): Percentiles | null {
    const { count, max } = this.microseconds;
    const at = (percentile: number): number => rounded(this.microseconds.percentile(percentile) / 1000);
    return count ? { count, p50: at(50), p90: at(90), p99: at(99), max: rounded(max / 1000) } : null;
  }
}

/** What the bots, and the process that runs them, have measured since some moment. */
export class Measures {
  frames = 0;
  bytesReceived = 0;
  bytesSent = 0;
  readonly inputLatency = new Durations();
  readonly controlLatency = new Durations();
  readonly frameGaps = new Durations();
  private readonly began = performance.now();
  private readonly loopUse = performance.eventLoopUtilization();
  private readonly loopDelay = monitorEventLoopDelay({ resolution: LOOP_SAMPLE_MS });

  constructor() {
    this.loopDelay.enable();
  }

  get seconds(): number {
    return (performance.now() - this.began) / 1000;
  }

  /** The share of the time that this process was busy. */
  get utilisation(): number {
    return performance.eventLoopUtilization(this.loopUse).utilization;
  }

  /** How long a message may have waited in this process before it was looked at. */
  get loopDelayP99Ms(): number {
    return Math.max(0, this.loopDelay.percentile(99) / 1e6 - LOOP_SAMPLE_MS);
  }

  stop(): void {
    this.loopDelay.disable();
  }
}

/** All that a run's bots count together. */
export class RunTotals {
  measures = new Measures();
  private readonly groups = new Map<string, ErrorGroup>();

  /** Forgets all but the errors. */
  restart(): void {
    this.measures.stop();
    this.measures = new Measures();
  }

  error(kind: string, given: string): void {
    const keyOf = (message: string): string => `${kind} ${message.replace(/\d+/g, '#')}`;
    const message = this.groups.size < MAX_ERROR_GROUPS || this.groups.has(keyOf(given)) ? given : 'Other messages';
    const group = this.groups.get(keyOf(message)) ?? { kind, message, count: 0 };
    this.groups.set(keyOf(message), group);
    group.count++;
  }

  /** The most frequent first. */
  get errors(): ErrorGroup[] {
    return Array.from(this.groups.values(), (group) => ({ ...group })).sort((a, b) => b.count - a.count);
  }
}
