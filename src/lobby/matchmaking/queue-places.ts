import { type Clock, every } from '../../base/clock.js';
import type { Store } from '../../store/store.js';
import { LobbyError } from '../errors.js';
import type { Ticket } from '../sessions/session.js';
import { lineOf, type QueueRequest } from './queue.js';

/** How long a place is held for someone who has lost their connection. Nobody is matched with them meanwhile. */
export const PLACE_HOLD_MS = 120_000;
/** A server that is killed cannot say who was waiting, so it says so this often. */
const RENEW_MS = 20_000;

/** Cancels a ticket, and keeps its place. */
export const connectionLost = (): LobbyError => new LobbyError('disconnected', 'The connection was lost');

/**
 * Stores how long this server's sessions have waited in the queue, so that one who queues again after a reconnect or a
 * restart, on any node, goes on from there. The queue works without the store, so its failures are passed over.
 */
export class QueuePlaces {
  private readonly tickets = new Map<number, Ticket>();
  private stopRenewing: (() => void) | undefined;

  constructor(
    private readonly store: Store,
    private readonly clock: Clock,
  ) {}

  /** Runs `enqueue` with the wait that the account has behind it. */
  async take(request: QueueRequest, enqueue: (request: QueueRequest) => Ticket | Promise<Ticket>): Promise<Ticket> {
    const { account } = request;
    const waitedMs = await this.store.query('takeQueuePlace', account, lineOf(request), PLACE_HOLD_MS).catch(() => 0);
    const ticket = await enqueue({ ...request, waitedMs });
    this.tickets.set(account, ticket);
    this.stopRenewing ??= every(this.clock, RENEW_MS, () => {
      this.store.query('renewQueuePlaces', [...this.tickets.keys()], PLACE_HOLD_MS).catch(() => {});
    });
    ticket.matched
      .then(
        () => this.settle(account, ticket),
        ({ code }: LobbyError) => this.settle(account, ticket, code),
      )
      .catch(() => {});
    return ticket;
  }

  private async settle(account: number, ticket: Ticket, code?: string): Promise<void> {
    if (this.tickets.get(account) !== ticket) return;
    this.tickets.delete(account);
    if (!this.tickets.size) this.stop();
    if (code === 'disconnected') await this.store.query('holdQueuePlace', account, ticket.progress().waitedMs);
    else if (code !== 'replaced') await this.store.query('dropQueuePlace', account);
  }

  /** For an account that may have a place held. */
  giveUp(account: number): void {
    if (!this.tickets.has(account)) this.store.query('dropQueuePlace', account).catch(() => {});
  }

  stop(): void {
    this.stopRenewing?.();
    this.stopRenewing = undefined;
  }
}
