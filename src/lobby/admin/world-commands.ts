import { type Clock, delay } from '../../base/clock.js';
import { isObject, type Payload } from '../../game/schema/values.js';
import type { DormantRow } from '../../store/queries/sleepers.js';
import type { Store } from '../../store/store.js';
import type { WorldInfo } from '../../wire/messages/lobby.js';
import type { GameFacts } from '../../world/engine/loaded-game.js';
import { nameKey } from '../accounts/credential-forms.js';
import { LobbyError, unknownWorld } from '../errors.js';
import type { Games } from '../games.js';
import { keyOf } from '../lasting/world-chooser.js';
import type { WorldFinder } from '../lasting/world-finder.js';
import type { Leaderboards } from '../leaderboards.js';
import { checkOptions } from '../matchmaking/option-filter.js';
import { describeDormant } from '../worlds/describe.js';
import type { WorldEntry, Worlds } from '../worlds/worlds.js';

const PAGE = 1000;
const SETTLE_MS = 10;
const SETTLE_TRIES = 20;

/** A world by its id, or by its game and its key. */
export type WorldName = number | { readonly game: string; readonly key: string };

/** A world as the server's own code sees it. */
export interface ServerWorld extends WorldInfo {
  readonly invite: string;
  /** While it sleeps: the Unix time at which its calendar wakes it. */
  readonly wakeAt?: number;
  /** The account that made it, if that counts against a limit. */
  readonly maker?: number;
}

export interface WorldsQuery {
  readonly game?: string;
  /** Only worlds with a higher id. */
  readonly after?: number;
  readonly limit?: number;
}

export interface RunParams {
  readonly key?: string;
  readonly options?: object;
}

interface WorldCommandsDeps {
  readonly games: Games;
  readonly worlds: Worlds;
  readonly finder: WorldFinder;
  readonly leaderboards: Leaderboards;
  readonly store: Store;
  readonly clock: Clock;
}

/** What the server's own code and the CLI do with worlds and saved data. No right or limit holds for them. */
export class WorldCommands {
  constructor(private readonly deps: WorldCommandsDeps) {}

  /** All that have not ended, in the order of their ids. It wakes none. */
  async list({ game, after = 0, limit = Infinity }: WorldsQuery = {}): Promise<ServerWorld[]> {
    const { store } = this.deps;
    const found: ServerWorld[] = [];
    for (let last = after; found.length < limit; ) {
      const rows = await store.query('livingWorlds', {
        game,
        after: last,
        limit: Math.min(PAGE, limit - found.length),
      });
      if (!rows.length) break;
      last = rows[rows.length - 1].id;
      for (const world of await Promise.all(rows.map((row) => this.describe(row)))) if (world) found.push(world);
    }
    // A game that has been removed may still have worlds.
    if (game !== undefined && !after && !found.length) this.deps.games.require(game);
    return found;
  }

  /** One that is just starting, waking, ending or going to sleep has a moment to finish. */
  private async describe(row: DormantRow, tries = SETTLE_TRIES): Promise<ServerWorld | undefined> {
    const { worlds, store, clock } = this.deps;
    const { id, invite, asleep, end_reason, wake_at, maker_id } = row;
    const awake = worlds.all([id]).at(0)?.describe();
    if (awake || asleep || end_reason !== null || !tries) {
      const wakeAt = awake ? null : wake_at;
      return {
        ...(awake ?? describeDormant(row)),
        invite,
        ...(wakeAt !== null && { wakeAt }),
        ...(maker_id !== null && { maker: maker_id }),
      };
    }
    await delay(clock, SETTLE_MS);
    const later = await store.query('dormantWorld', id);
    return later && this.describe(later, tries - 1);
  }

  /** With a key that has a world already, it gives that one. */
  async run(game: string, { key, options }: RunParams = {}): Promise<ServerWorld> {
    const { games, worlds, finder } = this.deps;
    const facts = games.require(game);
    const checked = checkOptions(facts.schema, options);

    const entry = await (key === undefined
      ? worlds.run(undefined, facts, checked)
      : finder.make(game, keyOf(key), { options: checked }));
    return { ...entry.describe(), invite: entry.config.invite };
  }

  /** Returns the world's id. */
  async kill(world: WorldName): Promise<number> {
    const entry = await this.find(world);
    const { id } = entry.describe();
    await entry.kill();
    return id;
  }

  /** Returns the world's id. */
  async send(world: WorldName, name: string, payload: unknown): Promise<number> {
    const entry = await this.find(world);
    await entry.ask('send', { name, payload });
    return entry.describe().id;
  }

  async saved(game: string, account: number | string): Promise<Payload> {
    this.withSaved(game);
    return this.deps.leaderboards.savedOf(game, await this.accountId(account));
  }

  /** Returns the account's id. */
  async save(game: string, account: number | string, changes: object): Promise<number> {
    const facts = this.withSaved(game);
    if (!isObject(changes))
      throw new LobbyError('bad-request', 'The changes must be an object of fields, such as { gold: 5 }');
    const id = await this.accountId(account);
    await this.deps.worlds.changeSaved(facts, id, changes);
    return id;
  }

  private withSaved(game: string): GameFacts {
    const facts = this.deps.games.require(game);
    if (facts.schema.saved) return facts;
    throw new LobbyError('bad-request', `The game ${game} has no saved data`);
  }

  private async accountId(account: number | string): Promise<number> {
    const { store } = this.deps;
    const found = await (typeof account === 'string'
      ? store.query('accountByName', nameKey(account))
      : Number.isSafeInteger(account) && store.query('accountById', account));
    if (found) return found.id;
    const hint =
      typeof account === 'string' && /^\d+$/.test(account) ? `. In a shell, write an id as "#${account}"` : '';
    throw new LobbyError('unknown-account', `Unknown account ${JSON.stringify(account)}${hint}`);
  }

  private async find(world: WorldName): Promise<WorldEntry> {
    const { finder } = this.deps;
    if (typeof world !== 'object') return (await finder.find(world)) ?? Promise.reject(unknownWorld(world));
    const entry = await finder.find({ game: String(world.game), key: keyOf(world.key) });
    if (entry) return entry;
    throw new LobbyError(
      'unknown-world',
      `The game ${world.game} has no world with the key ${JSON.stringify(world.key)}`,
    );
  }
}
