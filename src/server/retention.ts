import { type Clock, every } from '../base/clock.js';
import { messageOf } from '../base/errors.js';
import type { Log } from '../base/log.js';
import type { Accounts } from '../lobby/accounts/accounts.js';
import { TRAIL_MS } from '../lobby/lasting/transfers.js';
import type { AccountSessions } from '../lobby/sessions/account-sessions.js';
import type { Store } from '../store/store.js';
import type { Settings } from './settings/settings.js';

export const PRUNE_EVERY_MS = 5000;
/** The journal's log is folded in every second round. A fold writes a row for each world, however little it has. */
const LOG_MS = 1.5 * PRUNE_EVERY_MS;
/** A short outage of the store is reported by the worlds that meet it, so only a chore that fails this often in a row is. */
const FAILURES_TO_TELL = 12;
/** Far longer than the last records of a killed world take. */
const LATE_MAIL_MS = 10_000;
const HOUR_MS = 3_600_000;

type Chore = () => Promise<{ more: boolean }>;

async function finish(chore: Chore): Promise<void> {
  while ((await chore()).more);
}

/** A recovery looks through the whole log for each world, so a server folds it first. If it cannot, that only takes longer. */
export const foldWholeLog = (store: Store): Promise<void> =>
  finish(() => store.query('foldLog', Date.now())).catch(() => {});

/** Keeps folding the journal's log, counting ranks, and deleting the play that is past its retention. The result stops it. */
export function keepPruning(store: Store, { retainMinutes, retainMb }: Settings, clock: Clock, log: Log): () => void {
  const chores: Record<string, Chore> = {
    "Folding the journal's log": () => store.query('foldLog', Date.now() - LOG_MS),
    'Returning the mail of ended worlds': () => store.query('returnLateMail', Date.now() - LATE_MAIL_MS),
    'Forgetting delivered mail': () => store.query('pruneMail', Date.now() - TRAIL_MS),
    'Counting ranks': () => store.query('countRanks'),
    'Deleting old play': () => store.query('prune', Date.now() - retainMinutes * 60_000, retainMb * 2 ** 20),
  };
  // Each goes on by itself, so that one which fails or has much to do holds up no other.
  const stops = Object.entries(chores).map(([name, chore]) => {
    let busy = false;
    let failures = 0;
    return every(clock, PRUNE_EVERY_MS, async () => {
      if (busy) return;
      busy = true;
      try {
        await finish(chore);
        if (failures >= FAILURES_TO_TELL) log.info(`${name} works again`);
        failures = 0;
      } catch (error) {
        if (++failures === FAILURES_TO_TELL) log.warn(`${name} keeps failing, and is tried again: ${messageOf(error)}`);
      }
      busy = false;
    });
  });
  return () => {
    for (const stop of stops) stop();
  };
}

/** Deletes long-unused guests and expired tokens, now and every hour. The result stops it. */
export function keepPruningGuests(
  accounts: Accounts,
  accountSessions: AccountSessions,
  { guestDays }: Settings,
  clock: Clock,
): () => void {
  // If the store fails, the next round tries again.
  const prune = (): void =>
    void accounts.prune(guestDays * 24 * HOUR_MS, (id) => accountSessions.isConnected(id)).catch(() => {});
  prune();
  return every(clock, HOUR_MS, prune);
}
