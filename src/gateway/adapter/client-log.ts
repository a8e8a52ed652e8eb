import type { Clock } from '../../base/clock.js';
import { messageOf, stackOf } from '../../base/errors.js';
import type { Log } from '../../base/log.js';
import { TokenBucket } from '../../lobby/limits/token-bucket.js';

export const LOG_BURST = 20;
const REFILL_MS = 1000;

/** Logs what a text mode or adapter says of one client. The client may be the cause of each line, so they are limited. */
export class ClientLog {
  private readonly rates: TokenBucket;
  private readonly log: Log;
  private warned = false;

  constructor({ clock, log }: { readonly clock: Clock; readonly log: Log }) {
    this.rates = new TokenBucket(clock, LOG_BURST, REFILL_MS);
    this.log = log;
  }

  write(client: string, message: string, stack?: string): void {
    const { rates, log } = this;
    if (rates.isFull) this.warned = false;
    if (rates.waitMs) {
      if (!this.warned) log.warn(`${client}: Further lines about this client are left out, but for one a second`);
      this.warned = true;
      return;
    }
    rates.take();
    if (stack === undefined) log.info(`${client}: ${message}`);
    else log.error(`${client}: ${message}`, stack);
  }

  /** For an exception of the server's own, which costs the client one message and no more. */
  fault(client: string, error: unknown): void {
    this.write(client, `The server failed to handle a message: ${messageOf(error)}`, stackOf(error));
  }
}
