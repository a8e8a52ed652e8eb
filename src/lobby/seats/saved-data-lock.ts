import { KeyedQueues } from '../../base/serial-queue.js';
import type { Payload } from '../../game/schema/values.js';
import { NOT_STORED, Refused, WORLD_GONE } from '../../host/protocol/messages.js';
import type { Store } from '../../store/store.js';
import type { LocalWorldHandle } from '../../supervisor/handles/local-world-handle.js';
import { decodeStored } from '../../world/journal/records.js';

/** A world that may have a copy of some accounts' saved data. */
export interface Holder {
  readonly world?: LocalWorldHandle;
  release(account: number, isArriving?: boolean): Promise<boolean>;
  savedAfterLeaving(account: number): Promise<Payload | undefined>;
}

function unlessGone(error: unknown): false {
  if (error instanceof Refused && error.refusal.cause === 'gone') return false;
  throw error;
}

interface HandOver {
  /** The account comes by a transfer. */
  readonly isArriving?: boolean;
  /** The account has a seat in the world that asks, which is left alone. */
  readonly keepsSeat?: boolean;
}

/** Names a world as the holder in a cluster. It fails if another has become that since the data was freed. */
export type Claim = () => Promise<boolean>;

/** The worlds of all nodes, as far as they have copies of saved data. */
export interface ClusterHolders {
  /** Has any other world give up an account's saved data, so that this one can claim it. */
  free(game: string, account: number, world: LocalWorldHandle, isArriving?: boolean): Promise<Claim>;
  afterLeaving(game: string, account: number, world: LocalWorldHandle): Promise<Payload | undefined>;
}

/**
 * Lets one world at a time have an account's saved data. With two copies, one would overwrite the other. `game` is the
 * name that the data is stored under, which several games may share.
 */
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
    how: HandOver = {},
  ): Promise<void> {
    for (;;) {
      // This account's turn is not held while another node is asked, or two nodes could wait for each other.
      const claim = await this.cluster?.free(game, account, world, how.isArriving);
      const hasJoined = await this.inTurn(game, account, async () => {
        if (world.ending) throw new Refused(WORLD_GONE);
        await this.unseat(game, account, how.isArriving, how.keepsSeat ? world : undefined);
        if (claim && !(await claim())) return false;
        const stored = await this.store.query('saved', game, account);
        await join(stored && decodeStored(stored));
        return true;
      });
      if (hasJoined) return;
    }
  }

  /** The same for several at once. Their turns are taken in the order of their ids, so that no two groups wait for each other. */
  handOverAll(
    game: string,
    accounts: readonly number[],
    world: LocalWorldHandle,
    join: (saved: (Payload | undefined)[]) => Promise<void>,
    how: HandOver,
  ): Promise<void> {
    const records = new Map<number, Payload | undefined>();
    const from = ([account, ...rest]: readonly number[]): Promise<void> =>
      account === undefined
        ? join(accounts.map((each) => records.get(each)))
        : this.handOver(
            game,
            account,
            world,
            (saved) => {
              records.set(account, saved);
              return from(rest);
            },
            how,
          );
    return from(accounts.toSorted((a, b) => a - b));
  }

  /** Unseats the account from the game's worlds here, with all stored, after any handover that is under way. */
  release(game: string, account: number, isArriving?: boolean): Promise<void> {
    return this.inTurn(game, account, () => this.unseat(game, account, isArriving));
  }

  /** Has the world here that has an account's saved data change it. If none has, `otherwise` runs, while none can take it. */
  change(game: string, account: number, changes: Payload, otherwise: () => Promise<boolean>): Promise<boolean> {
    return this.inTurn(game, account, async () => {
      for (const holder of this.holdersOf(game, account)) {
        if (await holder.world?.ask('changeSaved', { account, changes }).catch(unlessGone)) return true;
      }
      return otherwise();
    });
  }

  private async unseat(game: string, account: number, isArriving?: boolean, except?: LocalWorldHandle): Promise<void> {
    for (const holder of this.holdersOf(game, account))
      if (!(except && holder.world === except) && !(await holder.release(account, isArriving)))
        throw new Refused(NOT_STORED);
  }

  private inTurn<Result>(game: string, account: number, run: () => Promise<Result>): Promise<Result> {
    return this.handovers.run(`${game} ${account}`, run);
  }
}
