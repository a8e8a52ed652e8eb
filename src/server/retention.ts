import { type Clock, every } from '../base/clock.js';
import type { Accounts } from '../lobby/accounts/accounts.js';
import type { AccountSessions } from '../lobby/sessions/account-sessions.js';
import type { Store } from '../store/store.js';
import type { Settings } from './settings/settings.js';

export const PRUNE_EVERY_MS = 5000;
/** The journal's log is folded in every second round. A fold writes a row for each world, however little it has. */
const LOG_MS = 1.5 * PRUNE_EVERY_MS;
const HOUR_MS = 3_600_000;

/** Keeps folding the journal's log, counting ranks, and deleting the play that is past its retention. The result stops it. */
export function keepPruning(store: Store, { retainMinutes, retainMb }: Settings, clock: Clock): () => void {
  const chores = [
    () => store.query('foldLog', Date.now() - LOG_MS),
    () => store.query('countRanks'),
    () => store.query('prune', Date.now() - retainMinutes * 60_000, retainMb * 2 ** 20),
  ];
  // Each goes on by itself, so that one which fails or has much to do holds up no other.
  const stops = chores.map((step) => {
    let busy = false;
    const finish = async (): Promise<void> => {
      while ((await step()).more);
    };
    return every(clock, PRUNE_EVERY_MS, async () => {
      if (busy) return;
      busy = true;
      // A store that cannot be written is reported by the worlds that try, and the next round tries again.
      await finish().catch(() => {});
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
