import { SerialQueue } from '../base/serial-queue.js';
import type { Schema } from '../game/schema/schema.js';
import { initialValue, type Payload } from '../game/schema/values.js';
import type { RankedAccount } from '../store/queries/rankings.js';
import type { Store } from '../store/store.js';
import type { Leaderboard, LeaderboardQuery, Standing } from '../wire/messages/lobby.js';
import { decodeStored } from '../world/journal/records.js';
import { toJson } from '../world/journal/to-json.js';
import { publicAccount } from './accounts/accounts.js';
import { accountOf, type Caller } from './accounts/caller.js';
import { waitingLimit } from './errors.js';

const MAX_WAITING_READS = 1024;

/** Reads what games have stored for accounts: leaderboards, ratings and saved data. */
export class Leaderboards {
  /** One leaderboard at a time, so that journals are never kept waiting behind many. */
  private readonly reading = new SerialQueue(waitingLimit('requests for leaderboards', MAX_WAITING_READS));

  constructor(
    private readonly store: Store,
    private readonly schemaOf: (game: string) => Schema,
  ) {}

  async leaderboard({ account }: Caller, game: string, query: LeaderboardQuery): Promise<Leaderboard> {
    const { by, limit = 10, offset = 0 } = query;
    const { leaderboard = 'highest' } = this.schemaOf(game);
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
    const { id } = accountOf(caller);
    const open = Object.entries(this.schemaOf(game).saved ?? {}).filter(([, spec]) => spec.visibleTo !== 'nobody');
    const stored = await this.store.query('saved', game, id);
    const data = stored ? decodeStored<Payload>(stored) : {};
    const fields = open.map(([name, spec]) => [name, Object.hasOwn(data, name) ? data[name] : initialValue(spec)]);
    return JSON.parse(toJson(Object.fromEntries(fields)));
  }
}
