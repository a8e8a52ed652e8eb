import { type Clock, every } from '../base/clock.js';
import type { Accounts } from '../lobby/accounts/accounts.js';
import type { AccountSessions } from '../lobby/sessions/account-sessions.js';
import type { Store } from '../store/store.js';
import type { Settings } from './settings/settings.js';

export const PRUNE_EVERY_MS = 5000;
const HOUR_MS = 3_600_000;

/** Keeps deleting the play that is past its retention. The result stops it. */
export function keepPruning(store: Store, { retainMinutes, retainMb }: Settings, clock: Clock): () => void {
  let busy = false;
  const prune = async (): Promise<void> => {
    while ((await store.query('prune', Date.now() - retainMinutes * 60_000, retainMb * 2 ** 20)).more);
  };
  return every(clock, PRUNE_EVERY_MS, async () => {
    if (busy) return;
    busy = true;
    // A store that cannot be written is reported by the worlds that try, and the next round tries again.
    await prune().catch(() => {});
    busy = false;
  });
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
