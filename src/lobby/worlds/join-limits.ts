import type { Schema } from '../../game/schema/schema.js';
import { accountOf, type Caller } from '../accounts/caller.js';
import { LimitError, type Limits } from '../limits/limits.js';
import type { Overload } from '../limits/overload.js';
import { optionFilterOf } from '../matchmaking/option-filter.js';
import type { PlayParams, WorldEntry, Worlds } from './worlds.js';

/** The limits on entering worlds and starting them. Admins are above all of them. */
export class JoinLimits {
  constructor(
    private readonly limits: Limits,
    private readonly overload: Overload,
    private readonly worlds: Worlds,
  ) {}

  /** For someone who has no seat yet, and for whom none is kept. */
  newcomer(caller: Caller): void {
    if (caller.account?.admin) return;
    this.overload.requireRoom(caller.from);
    this.limits.enforce('addressJoinsPerMinute', caller.from);
  }

  /** Quick play leads back to a seat that the account has, which adds no load. */
  quickPlay(caller: Caller, schema: Schema, { options, filter }: PlayParams): void {
    const { id } = accountOf(caller);
    const leadsBack = (entry: WorldEntry): boolean =>
      entry.game === schema.id &&
      entry.config.kind !== 'private' &&
      entry.knows(id) &&
      optionFilterOf(schema, options, filter).fits(entry.describe().options);
    if (!this.overload.reason || !this.worlds.all().some(leadsBack)) this.newcomer(caller);
  }

  /** For a world that an account owns. Any other ends with its players, so the limits on them bound it. */
  world(caller: Caller): void {
    const { limits, worlds } = this;
    const { id: owner, admin } = accountOf(caller);
    const { from } = caller;
    if (admin) return;
    this.overload.requireRoom(caller.from);
    if (worlds.ownedBy(owner).length >= limits.max.accountWorlds)
      throw new LimitError(limits.refuse('accountWorlds', from));
    if (worlds.all().filter(({ config }) => config.owner !== undefined).length >= limits.max.maxOwnedWorlds)
      throw new LimitError(limits.refuse('maxOwnedWorlds', from));
    limits.enforce('addressWorldsPerHour', from);
  }
}
