import type { Store } from '../../store/store.js';
import type { ClientAddress, LimitHit, Limits } from '../limits/limits.js';

/** The limits on the worlds that accounts make and that do not end with their players: lasting ones, and those with keys. */
export class WorldQuota {
  constructor(
    private readonly limits: Limits,
    private readonly store: Store,
  ) {}

  /** Why an account may not make one more. With `before`, only worlds with a lower id count, so a rush cannot pass a limit. */
  async refusal(account: number, from?: ClientAddress, before?: number): Promise<LimitHit | undefined> {
    const { limits } = this;
    const { accountLastingWorlds, guestLastingWorlds, maxGuestLastingWorlds } = limits.max;
    // Counting takes as long as there are worlds, which only a limit keeps short.
    if (Math.min(accountLastingWorlds, guestLastingWorlds, maxGuestLastingWorlds) === Infinity) return undefined;
    const { own, byGuests } = await this.store.query('madeWorlds', account, before);
    if (own >= accountLastingWorlds) return limits.refuse('accountLastingWorlds', from);
    if (byGuests === undefined) return undefined;
    const name =
      own >= guestLastingWorlds ? 'guestLastingWorlds' : byGuests >= maxGuestLastingWorlds && 'maxGuestLastingWorlds';
    return name
      ? { code: 'too-many', message: `${limits.refuse(name, from).message}. Register to make more` }
      : undefined;
  }
}
