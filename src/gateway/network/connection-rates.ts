import type { AddressRate } from '../../lobby/limits/limit-table.js';
import type { ClientAddress, LimitHit, Limits } from '../../lobby/limits/limits.js';
import type { TokenBucket } from '../../lobby/limits/token-bucket.js';

/** A long command or input counts as one for each of these that it takes. */
const UNIT_BYTES = 1024;
/** What a message or packet counts as beyond its bytes, since handling it costs far more than reading them. */
export const PACKET_BYTES = 128;

const SHARED = {
  commandsPerSecond: 'addressCommandsPerSecond',
  inputsPerSecond: 'addressInputsPerSecond',
} as const satisfies Record<string, AddressRate>;

type OwnRate = keyof typeof SHARED;

/** What one connection may send. One that goes on past a limit, for as much again as it allows, is cut off. */
export class ConnectionRates {
  private readonly buckets: Partial<Record<OwnRate | 'bytesPerSecond', TokenBucket>> = {};
  private readonly patience: Partial<Record<OwnRate, TokenBucket>> = {};
  private isCutOff = false;

  constructor(
    private readonly limits: Limits,
    private readonly from: ClientAddress | undefined,
    /** Called once at most. */
    private readonly cutOff: (why: LimitHit) => void,
  ) {}

  command(length: number): LimitHit | undefined {
    return this.spend('commandsPerSecond', length);
  }

  input(length: number): LimitHit | undefined {
    return this.spend('inputsPerSecond', length);
  }

  /** Counts what came, whatever it means. A stream cannot skip any, so past this limit it is cut off at once. */
  bytes(length: number): boolean {
    if (this.isCutOff) return false;
    const waitMs = (this.buckets.bytesPerSecond ??= this.limits.bucket('bytesPerSecond')).spend(length);
    if (waitMs) this.end(this.limits.refuse('bytesPerSecond', this.from, waitMs));
    return !waitMs;
  }

  /** A connection's own limit comes first, so that a flood uses up little of what its neighbours share. */
  private spend(name: OwnRate, length: number): LimitHit | undefined {
    const { limits, from } = this;
    const count = Math.ceil(length / UNIT_BYTES) || 1;
    const waitMs = (this.buckets[name] ??= limits.bucket(name)).spend(count);
    if (!waitMs) return limits.spend(SHARED[name], from, count);
    const hit = limits.refuse(name, from, waitMs);
    if ((this.patience[name] ??= limits.bucket(name)).spend(count)) this.end(hit);
    return hit;
  }

  private end(why: LimitHit): void {
    if (this.isCutOff) return;
    this.isCutOff = true;
    this.cutOff(why);
  }
}
