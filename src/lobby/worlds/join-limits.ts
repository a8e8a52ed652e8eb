import type { Schema } from '../../game/schema/schema.js';
import { accountOf, type Caller } from '../accounts/caller.js';
import { LobbyError } from '../errors.js';
import { LimitError, type Limits } from '../limits/limits.js';
import type { Overload } from '../limits/overload.js';
import { optionFilterOf } from '../matchmaking/option-filter.js';
import type { PlayParams, WorldEntry, Worlds } from './worlds.js';

export const MAX_PRIVATE_WORLDS = 10;

/** A private world that nobody is in, or else one that only holds a seat for `account`. The oldest goes first. */
function leastMissed(worlds: readonly WorldEntry[], account: number): WorldEntry | undefined {
  const unwatched = worlds.filter((entry) => entry.config.kind === 'private' && !entry.describe().spectators);
  return (
    unwatched.find((entry) => !entry.describe().players && !entry.knows(entry.config.owner as number)) ??
    unwatched.find((entry) => entry.describe().players === 1 && entry.holds(account))
  );
}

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
    const { limits } = this;
    const { id } = accountOf(caller);
    const owned = this.ownedWorlds();
    const own = owned.filter(({ config }) => config.owner === id);
    const isAccountFull = own.length >= limits.max.accountWorlds || this.hasAllPrivate(id);
    if (isAccountFull || owned.length >= limits.max.maxOwnedWorlds)
      await leastMissed(isAccountFull ? own : owned, id)?.kill('Nobody was in it, and a newer world needed its place');
  }

  private ownedWorlds(): WorldEntry[] {
    return this.worlds.all().filter(({ config }) => config.owner !== undefined);
  }

  private hasAllPrivate(account: number): boolean {
    return this.worlds.ownedBy(account).filter(({ kind }) => kind === 'private').length >= MAX_PRIVATE_WORLDS;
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
    if (worlds.ownedBy(owner).length >= limits.max.accountWorlds)
      throw new LimitError(limits.refuse('accountWorlds', from));
    if (this.ownedWorlds().length >= limits.max.maxOwnedWorlds)
      throw new LimitError(limits.refuse('maxOwnedWorlds', from));
    limits.enforce('addressWorldsPerHour', from);
  }
}
