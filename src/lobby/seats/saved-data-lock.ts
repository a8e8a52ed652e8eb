import { KeyedQueues } from '../../base/serial-queue.js';
import type { Payload } from '../../game/schema/values.js';
import { NOT_STORED, Refused, WORLD_GONE } from '../../host/protocol/messages.js';
import type { Store } from '../../store/store.js';
import type { LocalWorldHandle } from '../../supervisor/handles/local-world-handle.js';
import { decodeStored } from '../../world/journal/records.js';

/** A world that may have a copy of some accounts' saved data. */
interface Holder {
  involves(account: number): boolean;
  release(account: number): Promise<boolean>;
}

/** Names a world as the holder in a cluster. It fails if another has become that since the data was freed. */
export type Claim = () => Promise<boolean>;

/** Has a world on any other node give up an account's saved data, so that this one can claim it. */
export type FreeInCluster = (game: string, account: number, world: LocalWorldHandle) => Promise<Claim>;

/** Lets one world at a time have an account's saved data for a game. With two copies, one would overwrite the other. */
export class SavedDataLock {
  /** A world has one seat for an account, so few handovers wait for any one key. */
  private readonly handovers = new KeyedQueues<string>();

  constructor(
    private readonly store: Store,
    private readonly worldsOf: (game: string) => Iterable<Holder>,
    private readonly freeInCluster?: FreeInCluster,
  ) {}

  /** Unseats the account from the game's other worlds, and then runs `join` with what they have saved. */
  async handOver(
    game: string,
    account: number,
    world: LocalWorldHandle,
    join: (saved: Payload | undefined) => Promise<void>,
  ): Promise<void> {
    for (;;) {
      // No turn is held while another node is asked, or two nodes could wait for each other.
      const claim = await this.freeInCluster?.(game, account, world);
      const hasJoined = await this.inTurn(game, account, async () => {
        if (world.ending) throw new Refused(WORLD_GONE);
        await this.unseat(game, account);
        if (claim && !(await claim())) return false;
        const stored = await this.store.query('saved', game, account);
        await join(stored && decodeStored(stored));
        return true;
      });
      if (hasJoined) return;
    }
  }

  /** Unseats the account from the game's worlds here, with all stored, after any handover that is under way. */
  release(game: string, account: number): Promise<void> {
    return this.inTurn(game, account, () => this.unseat(game, account));
  }

  private async unseat(game: string, account: number): Promise<void> {
    const holders = [...this.worldsOf(game)].filter((world) => world.involves(account));
    for (const holder of holders) if (!(await holder.release(account))) throw new Refused(NOT_STORED);
  }

  private inTurn<Result>(game: string, account: number, run: () => Promise<Result>): Promise<Result> {
    return this.handovers.run(`${game} ${account}`, run);
  }
}
