import type { Payload } from '../game/values.js';
import { decodeStored } from '../host/journal-format.js';
import { NOT_STORED, Refused } from '../host/messages.js';
import type { Store } from '../store/store.js';

/** A world that may have a copy of some accounts' saved data. */
interface Holder {
  involves(account: number): boolean;
  release(account: number): Promise<boolean>;
}

/** Lets one world at a time have an account's saved data for a game. With two copies, one would overwrite the other. */
export class SavedData {
  takeFromOtherNodes: ((game: string, account: number, world: number) => Promise<void>) | undefined;
  /** The last handover that was asked for, by game and account. A world has one seat for an account, so few wait. */
  private readonly last = new Map<string, Promise<void>>();

  constructor(
    private readonly store: Store,
    private readonly worldsOf: (game: string) => Iterable<Holder>,
  ) {}

  /** Unseats the account from the game's other worlds, and then runs `join` with what they have saved. */
  handOver(
    game: string,
    account: number,
    world: number,
    join: (saved: Payload | undefined) => Promise<void>,
  ): Promise<void> {
    return this.inTurn(game, account, async () => {
      await this.release(game, account, true);
      await this.takeFromOtherNodes?.(game, account, world);
      const stored = await this.store.query('saved', game, account);
      await join(stored && decodeStored(stored));
    });
  }

  /** Unseats the account from the game's worlds here, with all stored. Unless it `hasTurn`, it waits for any handover. */
  async release(game: string, account: number, hasTurn: boolean): Promise<void> {
    if (!hasTurn) return this.inTurn(game, account, () => this.release(game, account, true));
    const holders = [...this.worldsOf(game)].filter((world) => world.involves(account));
    for (const holder of holders) if (!(await holder.release(account))) throw new Refused(NOT_STORED);
  }

  private inTurn(game: string, account: number, run: () => Promise<void>): Promise<void> {
    const key = `${game} ${account}`;
    const done = (this.last.get(key) ?? Promise.resolve()).then(run, run).finally(() => {
      if (this.last.get(key) === done) this.last.delete(key);
    });
    this.last.set(key, done);
    return done;
  }
}
