import { type Clock, delay } from '../../base/clock.js';
import { isListedKey } from '../../game/schema/schema.js';
import type { Payload } from '../../game/schema/values.js';
import type { WorldAddress } from '../../store/mail/addresses.js';
import type { DormantRow } from '../../store/queries/sleepers.js';
import type { Store } from '../../store/store.js';
import { encodeStored } from '../../world/journal/records.js';
import { LobbyError, unknownWorld } from '../errors.js';
import type { Games } from '../games.js';
import { LimitError } from '../limits/limits.js';
import type { WorldEntry, Worlds } from '../worlds/worlds.js';
import { knownOf, type Waker, WakingEntry } from './waking-entry.js';
import type { WorldQuota } from './world-quota.js';

/** How long a command waits for a world that is on its way to sleep, to its end or to another node. */
const PATIENCE_MS = 30_000;
const LONGEST_PAUSE_MS = 80;

interface FinderDeps {
  readonly worlds: Worlds;
  readonly games: Games;
  readonly quota: WorldQuota;
  readonly store: Store;
  readonly clock: Clock;
}

/** Finds any world that has not ended, whether or not it is awake, and makes those that keys name. */
export class WorldFinder implements Waker {
  constructor(private readonly deps: FinderDeps) {}

  /** By its id, its invite, or its game and key. Of the seats of one that sleeps, only `account`'s is known. */
  async find(
    world: number | string | Pick<WorldAddress, 'game' | 'key'>,
    account?: number,
  ): Promise<WorldEntry | undefined> {
    const { worlds, store } = this.deps;
    const entryOf = (awake: WorldEntry): WorldEntry =>
      awake.isLasting ? new WakingEntry(awake.describe().id, awake, this) : awake;
    const awake = typeof world === 'object' ? undefined : await worlds.find(world);
    if (awake) return entryOf(awake);
    const row = await store.query('dormantWorld', world, account);
    if (!row) return undefined;
    // One that neither lasts nor has a key, and is not awake, is just starting or ending.
    if (!row.lasting && !row.asleep && row.key === null && typeof world !== 'object') return worlds.all([row.id]).at(0);
    const running = !row.asleep && (await worlds.find(row.id));
    return new WakingEntry(row.id, running || knownOf(row, row.isSeated ? account : undefined), this);
  }

  /** The world that has a key, which is made and started if there is none. It counts against its `maker`'s limit. */
  async make(game: string, key: string, making: { options?: Payload; maker?: number }): Promise<WorldEntry> {
    const options = making.options && encodeStored(making.options);
    const id = await this.deps.store.query('makeWorld', { game, key }, { ...making, options });
    return new WakingEntry(id, await this.awake(id), this);
  }

  async awake(id: number): Promise<WorldEntry> {
    const { worlds, store, clock } = this.deps;
    const giveUpAt = clock.now() + PATIENCE_MS;
    for (let pauseMs = 0; clock.now() < giveUpAt; pauseMs = Math.min(LONGEST_PAUSE_MS, 2 * pauseMs + 5)) {
      const awake = worlds.all([id]).at(0);
      if (awake) return awake;
      if (pauseMs) await delay(clock, pauseMs);
      const row = await store.query('dormantWorld', id);
      if (!row) throw await this.endOf(id);
      if (row.end_reason !== null)
        throw new LobbyError(
          'game-failed',
          `The world has been stopped by a fault, and waits to be mended. ${row.end_reason}`,
        );
      if (row.asleep && !row.summary) await this.requireQuota(row);
      await worlds.wake(id, row.game);
    }
    throw new LobbyError('unavailable', `World ${id} does not wake. The server's log says why`);
  }

  private async endOf(id: number): Promise<LobbyError> {
    const { end_reason } = (await this.deps.store.query('world', id)) ?? {};
    return end_reason ? new LobbyError('unknown-world', `World ${id} has ended: ${end_reason}`) : unknownWorld(id);
  }

  /** For a world that has yet to start. One too many is ended, which sends its mail back. */
  private async requireQuota({ id, game, key, maker_id }: DormantRow): Promise<void> {
    const { games, quota } = this.deps;
    const schema = games.find(game)?.schema;
    if (maker_id === null || (schema && isListedKey(schema, key))) return;
    const refusal = await quota.refusal(maker_id, undefined, id);
    if (refusal && (await this.endDormant(id, refusal.message))) throw new LimitError(refusal);
  }

  endDormant(id: number, reason: string): Promise<boolean> {
    return this.deps.store.query('endDormant', id, reason);
  }
}
