import { SerialQueue } from '../base/serial-queue.js';
import { savedName } from '../game/schema/schema.js';
import type { Payload } from '../game/schema/values.js';
import type { RankedAccount } from '../store/queries/rankings.js';
import type { Store } from '../store/store.js';
import type { Supervisor } from '../supervisor/supervisor.js';
import type { Leaderboard, LeaderboardQuery, Standing } from '../wire/messages/lobby.js';
import type { GameFacts } from '../world/engine/loaded-game.js';
import { needsUpgrade, readSaved } from '../world/journal/read-saved.js';
import { decodeStored } from '../world/journal/records.js';
import { toJson } from '../world/journal/to-json.js';
import { publicAccount } from './accounts/accounts.js';
import { accountOf, type Caller } from './accounts/caller.js';
import { waitingLimit } from './errors.js';

const MAX_WAITING_READS = 1024;

/** Reads what games have stored for accounts: leaderboards, ratings and saved data. */
export class Leaderboards {
  /** One leaderboard at a time, so that a recovery's reads are never kept waiting behind many. */
  private readonly reading = new SerialQueue(waitingLimit('requests for leaderboards', MAX_WAITING_READS));

  constructor(
    private readonly store: Store,
    private readonly factsOf: (game: string) => GameFacts,
    private readonly pool: Supervisor['pool'],
  ) {}

  async leaderboard({ account }: Caller, game: string, query: LeaderboardQuery): Promise<Leaderboard> {
    const { by, limit = 10, offset = 0 } = query;
    const { leaderboard = 'highest' } = this.factsOf(game).schema;
    const { entries, total, own } = await this.reading.run(() =>
      this.store.query('ranks', game, by === 'rating' ? by : leaderboard, { limit, offset }, account?.id),
    );
    const standingOf = ({ rank, value, played, ...named }: RankedAccount): Standing => ({
      rank,
      account: publicAccount(named),
      value: by === 'rating' ? Math.round(value) : value,
      played,
    });
    return { entries: entries.map(standingOf), total, own: own && standingOf(own) };
  }

  /** Only fields that the game declares today are shown, so one that it has dropped stays secret. */
  async saved(caller: Caller, game: string): Promise<Payload> {
    const facts = this.factsOf(game);
    const data = await this.savedOf(game, accountOf(caller).id);
    const open = Object.entries(data).filter(([name]) => facts.schema.saved?.[name].visibleTo !== 'nobody');
    return JSON.parse(toJson(Object.fromEntries(open)));
  }

  /** All of an account's saved data, as it is stored now. */
  async savedOf(game: string, account: number): Promise<Payload> {
    const facts = this.factsOf(game);
    const stored = await this.store.query('saved', savedName(facts.schema), account);
    return this.read(facts, stored && decodeStored<Payload>(stored));
  }

  /** Only a host runs a game's `upgradeSaved`. */
  private async read({ schema, bundle, upgradesSaved }: GameFacts, stored: Payload | undefined): Promise<Payload> {
    if (!stored || !upgradesSaved || !needsUpgrade(schema, stored)) return readSaved({ schema }, stored).saved;
    const host = this.pool.pick();
    await this.pool.load(host, bundle);
    return host.ask('readSaved', { bundle, stored });
  }
}
