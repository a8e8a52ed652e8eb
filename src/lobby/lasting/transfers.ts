import { type Clock, delay } from '../../base/clock.js';
import type { Log } from '../../base/log.js';
import type { Store } from '../../store/store.js';
import type { Failure } from '../../wire/messages/lobby.js';
import { accountOf } from '../accounts/caller.js';
import { failureOf, LobbyError } from '../errors.js';
import { TRANSFERRED } from '../seats/reasons.js';
import { personIn, type Seat, type Session } from '../sessions/session.js';
import type { WorldFinder } from './world-finder.js';

/** How long a client waits for its player to arrive. */
const PATIENCE_MS = 30_000;
const LONGEST_PAUSE_MS = 80;
/** How many transfers a client is followed through, if its player is ahead of it. */
const MAX_HOPS = 64;
const FOLLOW_TRIES = 3;
/** How long a client can find the way that a transfer took its player. */
export const TRAIL_MS = 24 * 3_600_000;

const NO_SEAT_THERE = ['seat-lost', 'unknown-world'];
const PASSING = ['unavailable', 'storage'];

interface TransfersDeps {
  readonly finder: WorldFinder;
  readonly store: Store;
  readonly clock: Clock;
  readonly log: Log;
}

/** Brings sessions to the seats that transfers have given their players. */
export class Transfers {
  constructor(private readonly deps: TransfersDeps) {}

  /** An account's last transfer, or its last from this invite's world, once the player has arrived. */
  async last(
    account: number,
    from?: string,
    patienceMs = PATIENCE_MS,
  ): Promise<{ world: number; number: number } | undefined> {
    const { store, clock } = this.deps;
    const giveUpAt = clock.now() + patienceMs;
    for (let pauseMs = 2; clock.now() < giveUpAt; pauseMs = Math.min(LONGEST_PAUSE_MS, pauseMs * 1.5)) {
      const transfer = await store.query('lastTransfer', account, from);
      if (!transfer || transfer.letter === null) return transfer;
      await delay(clock, pauseMs);
    }
    throw new LobbyError('unavailable', 'You are still on your way to another world. Try again');
  }

  /** Takes the seat that a transfer from a world has led to, and returns whether there is one. With `game`, only in that game. */
  async takeSeat(
    session: Session,
    from: string,
    { game, yields }: { game?: string; yields?: boolean },
  ): Promise<boolean> {
    const { finder, store } = this.deps;
    const { id: account } = accountOf(session);
    let invite: string | undefined = from;
    // The way can lead through one world again and again, so it ends only where no later transfer leads on.
    for (let hops = 0, followed = 0; invite && hops < MAX_HOPS; hops++) {
      const transfer = await this.last(account, invite);
      if (!transfer || transfer.number <= followed) return false;
      followed = transfer.number;
      const entry = await finder.find(transfer.world, account);
      session.isTransferring = true;
      try {
        if (entry && entry.game === (game ?? entry.game)) {
          await entry.enter(session, personIn(session), { resume: true, yields });
          return true;
        }
      } catch (error) {
        if (!NO_SEAT_THERE.includes((error as LobbyError).code)) throw error;
      } finally {
        session.isTransferring = false;
      }
      invite = (await store.query('world', transfer.world))?.invite;
    }
    return false;
  }

  /** For a session whose seat has gone, perhaps by a transfer. */
  readonly follow = (session: Session, { seating, person }: Seat, why: Failure): void => {
    session.client.leaving?.(why);
    void session.serial.runUnbounded(async () => {
      let failure =
        why.code === TRANSFERRED.code ? { code: 'lost', message: 'Your seat in the other world has gone' } : why;
      for (let tries = 0; tries < FOLLOW_TRIES; tries++) {
        if (session.seat || session.isDisconnected || session.account?.id !== person.account) break;
        try {
          // If that seat has gone already, another call is following it.
          if (await this.takeSeat(session, seating.config.invite, { yields: true })) return;
          break;
        } catch (error) {
          const { code, message } = failureOf(error, this.deps.log);
          if (why.code === TRANSFERRED.code) failure = { code: 'lost', message };
          if (!PASSING.includes(code)) break;
        }
      }
      if (!session.seat) session.client.unseated(failure);
    });
  };
}
