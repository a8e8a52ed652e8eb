import type { Schema } from '../../game/schema/schema.js';
import { accountOf, type Caller } from '../accounts/caller.js';
import { overloaded } from '../errors.js';
import { LimitError, type Limits } from '../limits/limits.js';
import type { Overload } from '../limits/overload.js';
import { wishesOf } from '../matchmaking/option-filter.js';
import type { Place, PlayWishes, Worlds } from './worlds.js';

/** The limits on entering worlds and starting them. Admins are above all of them. */
export class Admission {
  constructor(
    private readonly limits: Limits,
    private readonly overload: Overload,
    private readonly lobby: { readonly places: Worlds },
  ) {}

  /** For someone who has no seat yet, and for whom none is kept. */
  newcomer(caller: Caller): void {
    if (caller.account?.admin) return;
    this.demandRoom(caller.from);
    this.limits.demand('addressJoinsPerMinute', caller.from);
  }

  /** Quick play leads back to a seat that the account has, which adds no load. */
  quickPlay(caller: Caller, schema: Schema, { options, filter }: PlayWishes): void {
    const { id } = accountOf(caller);
    const leadsBack = (place: Place): boolean =>
      place.game === schema.id &&
      place.terms.kind !== 'private' &&
      place.knows(id) &&
      wishesOf(schema, options, filter).fits(place.describe().options);
    if (!this.overload.reason || !this.lobby.places.all().some(leadsBack)) this.newcomer(caller);
  }

  /** For a world that an account owns. Any other ends with its players, so the limits on them bound it. */
  world(caller: Caller): void {
    const { limits } = this;
    const { places } = this.lobby;
    const { id: owner, admin } = accountOf(caller);
    const { from } = caller;
    if (admin) return;
    this.demandRoom(caller.from);
    if (places.ownedBy(owner).length >= limits.most.accountWorlds)
      throw new LimitError(limits.refuse('accountWorlds', from));
    if (places.all().filter(({ terms }) => terms.owner !== undefined).length >= limits.most.maxOwnedWorlds)
      throw new LimitError(limits.refuse('maxOwnedWorlds', from));
    limits.demand('addressWorldsPerHour', from);
  }

  demandRoom(from?: Caller['from']): void {
    if (!this.overload.reason) return;
    this.limits.count('overload', from);
    throw overloaded(this.overload.reason);
  }
}
