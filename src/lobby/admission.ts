import { LobbyError } from './errors.js';
import { LimitError, type Limits } from './limits.js';
import type { Overload } from './overload.js';
import type { Caller } from './session.js';

/** The limits on entering worlds and starting them. Admins are above all of them. */
export class Admission {
  constructor(
    private readonly limits: Limits,
    private readonly overload: Overload,
    private readonly worlds: { all(): { terms: { owner?: number } }[]; ownedBy(account: number): unknown[] },
  ) {}

  /** `isAwaited` says whether a seat is theirs already, so that they add no load. */
  player(caller: Caller, isAwaited: () => boolean = () => false): void {
    if (caller.account?.admin) return;
    if (this.overload.reason && !isAwaited()) this.refuseOverloaded(caller);
    this.limits.demand('addressJoinsPerMinute', caller.from);
  }

  /** For a world that an account owns. Any other ends with its players, so the limits on them bound it. */
  world(caller: Caller, owner: number): void {
    const { limits, worlds } = this;
    const { account, from } = caller;
    if (account?.admin) return;
    if (this.overload.reason) this.refuseOverloaded(caller);
    if (worlds.ownedBy(owner).length >= limits.most.accountWorlds)
      throw new LimitError(limits.refuse('accountWorlds', from));
    if (worlds.all().filter(({ terms }) => terms.owner !== undefined).length >= limits.most.maxOwnedWorlds)
      throw new LimitError(limits.refuse('maxOwnedWorlds', from));
    limits.demand('addressWorldsPerHour', from);
  }

  private refuseOverloaded({ from }: Caller): never {
    this.limits.count('overload', from);
    throw new LobbyError('busy', `${this.overload.reason}. Try again later`);
  }
}
