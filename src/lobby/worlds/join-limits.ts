import type { Schema } from '../../game/schema/schema.js';
import { accountOf, type Caller } from '../accounts/caller.js';
import { LobbyError } from '../errors.js';
import { LimitError, type Limits } from '../limits/limits.js';
import type { Overload } from '../limits/overload.js';
import { optionFilterOf } from '../matchmaking/option-filter.js';
import type { PlayParams, WorldEntry, Worlds } from './worlds.js';

export const MAX_PRIVATE_WORLDS = 10;

/** The limits on entering worlds and starting them. Admins are above all but that on private worlds. */
export class JoinLimits {
  constructor(
    private readonly limits: Limits,
    private readonly overload: Overload,
    private readonly worlds: Worlds,
  ) {}

  /** For someone who has no seat yet, and for whom none is kept. They are bound for one world, or for any that has room. */
  newcomer(caller: Caller, boundFor: Pick<WorldEntry, 'overload'> = this.worlds): void {
    if (caller.account?.admin) return;
    this.overload.requireRoom(boundFor.overload, caller.from);
    this.limits.enforce('addressJoinsPerMinute', caller.from);
  }

  /** Quick play leads back to a seat that the account has, which adds no load. */
  quickPlay(caller: Caller, schema: Schema, { options, filter }: PlayParams): void {
    const { id } = accountOf(caller);
    const leadsBack = (entry: WorldEntry): boolean =>
      entry.game === schema.id &&
      entry.config.kind !== 'private' &&
      optionFilterOf(schema, options, filter).fits(entry.describe().options);
    const isOverloaded = this.overload.reason ?? this.worlds.overload;
    if (!isOverloaded || !this.worlds.knowing(id).some(leadsBack)) this.newcomer(caller);
  }

  /** At a limit on the number of worlds, ends a private one that nobody would miss, so that another can start. */
  async makeRoom(caller: Caller): Promise<void> {
    const { limits, worlds } = this;
    const { id } = accountOf(caller);
    const isAccountFull = worlds.countOwned(id) >= limits.max.accountWorlds || this.hasAllPrivate(id);
    if (!isAccountFull && worlds.countOwned() < limits.max.maxOwnedWorlds) return;
    const leastMissed = this.leastMissed(id, isAccountFull ? id : undefined);
    await leastMissed?.kill('Nobody was in it, and a newer world needed its place');
  }

  /** A private world that nobody is in, or else one that only holds a seat for `account`. The oldest goes first. */
  private leastMissed(account: number, owner: number | undefined): WorldEntry | undefined {
    const onlyHolds = (entry: WorldEntry): boolean => {
      const { players, spectators } = entry.describe();
      const isAmong =
        !entry.isLasting && entry.config.kind === 'private' && (owner === undefined || entry.config.owner === owner);
      return isAmong && players === 1 && !spectators && entry.holds(account);
    };
    return this.worlds.oldestDeserted(owner) ?? this.worlds.knowing(account).find(onlyHolds);
  }

  private hasAllPrivate(account: number): boolean {
    return this.worlds.countPrivate(account) >= MAX_PRIVATE_WORLDS;
  }

  privateWorld(caller: Caller): void {
    if (this.hasAllPrivate(accountOf(caller).id))
      throw new LobbyError('too-many', `You have ${MAX_PRIVATE_WORLDS} private worlds already`);
    this.world(caller);
  }

  /** For a world that an account owns. Any other ends with its players, so the limits on them bound it. */
  world(caller: Caller): void {
    const { limits, worlds } = this;
    const { id: owner, admin } = accountOf(caller);
    const { from } = caller;
    if (admin) return;
    this.overload.requireRoom(worlds.overload, from);
    if (worlds.countOwned(owner) >= limits.max.accountWorlds)
      throw new LimitError(limits.refuse('accountWorlds', from));
    if (worlds.countOwned() >= limits.max.maxOwnedWorlds) throw new LimitError(limits.refuse('maxOwnedWorlds', from));
    limits.enforce('addressWorldsPerHour', from);
  }
}
