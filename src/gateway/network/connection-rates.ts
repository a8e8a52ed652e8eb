import type { AddressRate } from '../../lobby/limits/limit-table.js';
import type { ClientAddress, LimitHit, Limits } from '../../lobby/limits/limits.js';
import type { TokenBucket } from '../../lobby/limits/token-bucket.js';

/** A long command or input counts as one for each of these that it takes. */
const UNIT_BYTES = 1024;
/** What a message or packet counts as beyond its bytes, since handling it costs far more than reading them. */
export const PACKET_BYTES = 128;

/** Inputs and their bytes are paid for ahead, by this share of a second's worth, so that most of them read no clock. */
const AHEAD = 1 / 64;

const SHARED = {
  commandsPerSecond: 'addressCommandsPerSecond',
  inputsPerSecond: 'addressInputsPerSecond',
} as const satisfies Record<string, AddressRate>;

type OwnRate = keyof typeof SHARED;

const unitsOf = (length: number): number => Math.ceil(length / UNIT_BYTES) || 1;
const aheadOf = (perSecond: number): number => Math.floor(Math.min(2 ** 20, perSecond * AHEAD));

/** What one connection may send. One that goes on past a limit, for as much again as it allows, is cut off. */
export class ConnectionRates {
  private readonly buckets: Partial<Record<OwnRate | 'bytesPerSecond', TokenBucket>> = {};
  private readonly patience: Partial<Record<OwnRate, TokenBucket>> = {};
  private isCutOff = false;
  private paidInputs = 0;
  private paidBytes = 0;

  constructor(
    private readonly limits: Limits,
    private readonly from: ClientAddress | undefined,
    /** Called once at most. */
    private readonly cutOff: (why: LimitHit) => void,
  ) {}

  command(length: number): LimitHit | undefined {
    return this.spend('commandsPerSecond', unitsOf(length));
  }

  input(length: number): LimitHit | undefined {
    if (length <= UNIT_BYTES && this.paidInputs) return void this.paidInputs--;
    const { inputsPerSecond, addressInputsPerSecond } = this.limits.max;
    const ahead = this.paidInputs ? 0 : aheadOf(Math.min(inputsPerSecond, addressInputsPerSecond * AHEAD));
    const hit = this.spend('inputsPerSecond', unitsOf(length), ahead);
    if (!hit) this.paidInputs += ahead;
    return hit;
  }

  /** Like `bytes`, for the many small reads of play. */
  fewBytes(length: number): boolean {
    if ((this.paidBytes -= length) >= 0) return true;
    const ahead = aheadOf(this.limits.max.bytesPerSecond);
    const isAllowed = this.bytes(ahead - this.paidBytes);
    this.paidBytes = isAllowed ? ahead : 0;
    return isAllowed;
  }

  /** Counts what came, whatever it means. A stream cannot skip any, so past this limit it is cut off at once. */
  bytes(length: number): boolean {
    if (this.isCutOff) return false;
    const waitMs = (this.buckets.bytesPerSecond ??= this.limits.bucket('bytesPerSecond')).spend(length);
    if (waitMs) this.end(this.limits.refuse('bytesPerSecond', this.from, waitMs));
    return !waitMs;
  }

  /** A connection's own limit comes first, so that a flood uses up little of what its neighbours share. */
  private spend(name: OwnRate, count: number, ahead = 0): LimitHit | undefined {
    const { limits, from } = this;
    const own = (this.buckets[name] ??= limits.bucket(name));
    const waitMs = own.spend(count);
    if (!waitMs) {
      const shared = limits.spend(SHARED[name], from, count + ahead);
      if (ahead && !shared) own.take(ahead);
      return shared;
    }
    const hit = limits.refuse(name, from, waitMs);
    if ((this.patience[name] ??= limits.bucket(name)).spend(count)) this.end(hit);
    return hit;
  }

  private end(why: LimitHit): void {
    if (this.isCutOff) return;
    this.isCutOff = true;
    this.paidBytes = 0;
    this.cutOff(why);
  }
}
