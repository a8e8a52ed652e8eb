import type { Clock } from '../../base/clock.js';
import type { Match, QueueProgress } from '../../wire/messages/lobby.js';
import { LobbyError } from '../errors.js';
import type { Ticket } from '../sessions/session.js';
import type { MatchQueue, QueueRequest } from './queue.js';

/** A place in the queue is given up when nobody has asked after it for this long. */
export const UNPOLLED_MS = 15_000;

export type TicketStatus = { progress: QueueProgress } | { match: Match };

interface Polled {
  readonly ticket: Ticket;
  status(): TicketStatus;
  cancelExpiry?: () => void;
}

/** The places in the queue that were taken over HTTP, where no connection says that the client is still there. */
export class HttpTickets {
  private readonly byAccount = new Map<number, Polled>();

  constructor(
    private readonly queue: MatchQueue,
    private readonly clock: Clock,
  ) {}

  add(request: QueueRequest): TicketStatus {
    const { account } = request;
    const ticket = this.queue.add(request, () => {});
    const polled: Polled = { ticket, status: () => ({ progress: ticket.progress() }) };
    ticket.matched.then(
      (match) => {
        polled.status = () => ({ match });
      },
      (error) => {
        polled.status = () => {
          throw error;
        };
      },
    );
    this.remove(account);
    this.byAccount.set(account, polled);
    return this.poll(account);
  }

  poll(account: number): TicketStatus {
    const polled = this.byAccount.get(account);
    if (!polled) throw new LobbyError('not-queued', 'Not in the queue');
    polled.cancelExpiry?.();
    polled.cancelExpiry = this.clock.after(UNPOLLED_MS, () => this.remove(account));
    return polled.status();
  }

  remove(account: number): void {
    const polled = this.byAccount.get(account);
    this.byAccount.delete(account);
    polled?.cancelExpiry?.();
    polled?.ticket.cancel();
  }

  close(): void {
    for (const account of this.byAccount.keys()) this.remove(account);
  }
}
