import type { Clock } from '../../base/clock.js';
import type { Log } from '../../base/log.js';
import type { Failure } from '../../wire/messages/lobby.js';
import { connectionLost } from '../matchmaking/queue-places.js';
import { LEFT } from '../seats/reasons.js';
import type { AccountSessions } from './account-sessions.js';
import { type Seat, Session, type SessionClient } from './session.js';

interface SessionsDeps {
  /** Filled here, and read by the parts that reach every client. */
  readonly everyone: Set<Session>;
  readonly accountSessions: AccountSessions;
  followTransfer(session: Session, from: Seat, why: Failure): void;
  readonly clock: Clock;
  readonly log: Log;
}

/** Begins and ends sessions, and decides whether a seat is held or freed when its client goes. */
export class Sessions implements Iterable<Session> {
  private isStopping = false;
  private refreshing = { until: -Infinity, holdMs: 0 };

  constructor(private readonly deps: SessionsDeps) {}

  [Symbol.iterator](): Iterator<Session> {
    return this.deps.everyone.values();
  }

  connect(name: string, client: SessionClient): Session {
    const { everyone, log } = this.deps;
    const session = new Session(name, client, this.deps.followTransfer);
    everyone.add(session);
    (log.about?.({ address: client.from?.ip }) ?? log).info(`${name} connected`);
    return session;
  }

  /** With `dropped`, the client did not mean to go, and a player's seat or place in the queue is held for a while. */
  disconnect(session: Session, dropped = false): Promise<void> {
    const { everyone, accountSessions, clock, log } = this.deps;
    if (!everyone.delete(session)) return Promise.resolve();
    session.isDisconnected = true;
    log.info(`${session.name} disconnected.`);
    return session.serial.runUnbounded(async () => {
      const { seat } = session;
      if (dropped) session.ticket?.cancel(connectionLost());
      accountSessions.forget(session);
      if (!seat || this.isStopping) return;
      const { world, facts } = seat.seating;
      // A paused world takes no joins, so whoever reloads its page must find their seat still there.
      const isPaused = world?.id !== undefined && !!world.paused;
      const holdMs = Math.max(
        dropped ? Math.max(isPaused ? 1 : 0, facts.schema.seats.holdMs) : 0,
        clock.now() < this.refreshing.until ? this.refreshing.holdMs : 0,
      );
      if (seat.player && holdMs) seat.seating.hold(seat, holdMs);
      else await seat.seating.vacate(seat, LEFT);
    });
  }

  /** Pages are about to be refreshed, so whoever goes within `withinMs` has their seat held for at least `holdMs`. */
  expectRefresh(withinMs: number, holdMs: number): void {
    this.refreshing = { until: this.deps.clock.now() + withinMs, holdMs };
  }

  /** From now on a closed connection frees no seat: the next server holds them all. */
  stop(): void {
    this.isStopping = true;
  }
}
