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
    const { own, byGuests } = await this.store.query('madeWorlds', account, before);
    if (own >= limits.max.accountLastingWorlds) return limits.refuse('accountLastingWorlds', from);
    if (byGuests === undefined) return undefined;
    const name =
      own >= limits.max.guestLastingWorlds
        ? 'guestLastingWorlds'
        : byGuests >= limits.max.maxGuestLastingWorlds && 'maxGuestLastingWorlds';
    return name
      ? { code: 'too-many', message: `${limits.refuse(name, from).message}. Register to make more` }
      : undefined;
  }
}
