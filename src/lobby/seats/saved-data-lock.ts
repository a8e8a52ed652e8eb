import { KeyedQueues } from '../../base/serial-queue.js';
import type { Payload } from '../../game/schema/values.js';
import { NOT_STORED, Refused, WORLD_GONE } from '../../host/protocol/messages.js';
import type { Store } from '../../store/store.js';
import type { LocalWorldHandle } from '../../supervisor/handles/local-world-handle.js';
import { decodeStored } from '../../world/journal/records.js';

/** A world that may have a copy of some accounts' saved data. */
interface Holder {
  release(account: number): Promise<boolean>;
  savedAfterLeaving(account: number): Promise<Payload | undefined>;
}

/** Names a world as the holder in a cluster. It fails if another has become that since the data was freed. */
export type Claim = () => Promise<boolean>;

/** The worlds of all nodes, as far as they have copies of saved data. */
export interface ClusterHolders {
  /** Has any other world give up an account's saved data, so that this one can claim it. */
  free(game: string, account: number, world: LocalWorldHandle): Promise<Claim>;
  afterLeaving(game: string, account: number, world: LocalWorldHandle): Promise<Payload | undefined>;
}

/** Lets one world at a time have an account's saved data for a game. With two copies, one would overwrite the other. */
export class SavedDataLock {
  /** A world has one seat for an account, so few handovers wait for any one key. */
  private readonly handovers = new KeyedQueues<string>();

  constructor(
    private readonly store: Store,
    private readonly holdersOf: (game: string, account: number) => readonly Holder[],
    private readonly cluster?: ClusterHolders,
  ) {}

  /** If the account plays in another world of the game: its saved data as leaving that would make it. Nothing changes. */
  async afterLeaving(game: string, account: number, world: LocalWorldHandle): Promise<Payload | undefined> {
    const asked = this.cluster
      ? [this.cluster.afterLeaving(game, account, world)]
      : this.holdersOf(game, account).map((holder) => holder.savedAfterLeaving(account));
    // A world that has ended meanwhile has no seat left to keep.
    return (await Promise.all(asked.map((answer) => answer.catch(() => undefined)))).find(Boolean);
  }

  /** Unseats the account from the game's other worlds, and then runs `join` with what they have saved. */
  async handOver(
    game: string,
    account: number,
    world: LocalWorldHandle,
    join: (saved: Payload | undefined) => Promise<void>,
  ): Promise<void> {
    for (;;) {
      // No turn is held while another node is asked, or two nodes could wait for each other.
      const claim = await this.cluster?.free(game, account, world);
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
    for (const holder of this.holdersOf(game, account))
      if (!(await holder.release(account))) throw new Refused(NOT_STORED);
  }

  private inTurn<Result>(game: string, account: number, run: () => Promise<Result>): Promise<Result> {
    return this.handovers.run(`${game} ${account}`, run);
  }
}
