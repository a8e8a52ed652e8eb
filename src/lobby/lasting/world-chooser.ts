import { isListedKey, type Schema } from '../../game/schema/schema.js';
import { checkWorldKey } from '../../game/schema/world-key.js';
import type { Store } from '../../store/store.js';
import { accountOf, type Caller } from '../accounts/caller.js';
import { LobbyError } from '../errors.js';
import { LimitError } from '../limits/limits.js';
import { checkOptions, optionFilterOf } from '../matchmaking/option-filter.js';
import { entryRefused } from '../seats/enter.js';
import { describeDormant } from '../worlds/describe.js';
import { worldsWithSeat } from '../worlds/held-seats.js';
import type { JoinLimits } from '../worlds/join-limits.js';
import type { PlayParams, WorldEntry, Worlds } from '../worlds/worlds.js';
import type { WorldFinder } from './world-finder.js';
import type { WorldQuota } from './world-quota.js';

/** How many sleeping worlds quick play weighs. */
const MAX_WEIGHED = 100;

interface ChooserDeps {
  readonly worlds: Worlds;
  readonly finder: WorldFinder;
  readonly quota: WorldQuota;
  readonly joinLimits: JoinLimits;
  readonly store: Store;
}

export function keyOf(given: unknown): string {
  try {
    return checkWorldKey(given);
  } catch (error) {
    throw new LobbyError('bad-request', (error as Error).message);
  }
}

/** Where `play` leads when it has a key, when the game limits its `entry`, or when the game's worlds sleep. */
export class WorldChooser {
  constructor(private readonly deps: ChooserDeps) {}

  /** The one world that `play` can lead to. Without a key, a game that is open leaves that to quick play. */
  async choose(caller: Caller, schema: Schema, params: PlayParams, size: number): Promise<WorldEntry | undefined> {
    const { entry = 'open' } = schema;
    if (params.private && params.key !== undefined)
      throw new LobbyError('bad-request', 'A world with a key is unlisted already. Leave out private');
    if (params.key !== undefined) return this.byKey(caller, schema, keyOf(params.key), params.options);
    if (entry === 'open') return undefined;
    const chosen =
      !params.private &&
      ((await this.withSeat(caller, schema)) ?? (entry === 'listed' && (await this.listed(schema, params, size))));
    if (chosen) return chosen;
    throw entryRefused(schema);
  }

  private async byKey(caller: Caller, schema: Schema, key: string, given: object | undefined): Promise<WorldEntry> {
    const { finder, quota, joinLimits } = this.deps;
    const { id: account, admin } = accountOf(caller);
    const { id: game, entry = 'open' } = schema;
    const options = checkOptions(schema, given);
    const isListed = isListedKey(schema, key);
    const mayEnter = entry === 'open' || (entry === 'listed' && isListed);
    const found = await finder.find({ game, key }, account);
    // Those who may not enter neither wake the world nor learn that it exists.
    if (!mayEnter && !found?.seats(account)) throw entryRefused(schema);
    if (found) return found;
    if (isListed || admin) return finder.make(game, key, { options });
    const refusal = await quota.refusal(account, caller.from);
    if (refusal) throw new LimitError(refusal);
    joinLimits.world(caller);
    return finder.make(game, key, { options, maker: account });
  }

  private async withSeat(caller: Caller, { id: game, seats }: Schema): Promise<WorldEntry | undefined> {
    const { worlds, finder, store } = this.deps;
    const { id: account } = accountOf(caller);
    const awake = worldsWithSeat(worlds, account).find((entry) => entry.game === game);
    const kept =
      !awake && seats.keep ? (await store.query('keptSeats', account)).find((seat) => seat.game === game) : undefined;
    const id = awake?.describe().id ?? kept?.world;
    return id === undefined ? undefined : finder.find(id, account);
  }

  /** The first of a game's `worlds` that fits and has room, or else the first that fits. */
  private async listed(schema: Schema, { options, filter }: PlayParams, size: number): Promise<WorldEntry | undefined> {
    const { finder } = this.deps;
    const { fits } = optionFilterOf(schema, options, filter);
    let full: WorldEntry | undefined;
    for (const [key, own] of Object.entries(schema.worlds ?? {})) {
      if (!fits(checkOptions(schema, own))) continue;
      const entry = (await finder.find({ game: schema.id, key })) ?? (await finder.make(schema.id, key, {}));
      const { open, players } = entry.describe();
      if (open && players + size <= schema.seats.max) return entry;
      full ??= entry;
    }
    return full;
  }

  /** Wakes the sleeping world that quick play would choose, if there is one, so that it can. */
  async wakeForQuickPlay(
    account: number,
    schema: Schema,
    { options, filter }: PlayParams,
    size: number,
  ): Promise<void> {
    const { store, finder } = this.deps;
    const { fits } = optionFilterOf(schema, options, filter);
    const { own, vacant } = await store.query('vacantSleepers', schema.id, account, MAX_WEIGHED);
    const roomy = vacant.map(describeDormant).filter(({ players, seats }) => players + size <= seats);
    const found = [...own.map(describeDormant), ...roomy].find((info) => fits(info.options));
    // One that cannot wake is passed over.
    if (found) await finder.awake(found.id).catch(() => {});
  }
}
