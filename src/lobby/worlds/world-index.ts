import { SortedNumbers } from '../../base/sorted-numbers.js';
import type { Payload } from '../../game/schema/values.js';
import { WorldsByOptions } from '../matchmaking/worlds-by-options.js';
import type { WorldConfig } from '../seats/seating.js';

/** What the index reads of a world. Only the last six may change. */
export interface IndexedFacts {
  /** Lower for an older world, and the same for no two. */
  readonly order: number;
  readonly game: string;
  readonly config: Pick<WorldConfig, 'kind' | 'owner'>;
  readonly options: Payload;
  readonly isLasting?: boolean;
  readonly isClosing: boolean;
  /** Whether it is open, and has more than one seat. */
  readonly isShared: boolean;
  readonly hasFreeSeat: boolean;
  /** Whether it has started, nobody is in it, and no seat is kept for its owner. */
  readonly isDeserted: boolean;
}

/** What quick play asks for. */
export interface Search<World> {
  readonly game: string;
  readonly account: number;
  /** Whether the game lets a player wait in a full world. */
  readonly mayWait: boolean;
  fits(options: Payload): boolean;
  mayEnter(world: World): boolean;
  /** For a caller who knows of more taken seats than the world does. */
  hasFreeSeat?(world: World): boolean;
}

const NONE: readonly never[] = [];

/** An account has few worlds, for which an array takes a quarter of the memory of a set. */
function setMember<World>(lists: Map<number, readonly World[]>, key: number, world: World, isMember: boolean): void {
  const list = lists.get(key) ?? NONE;
  if (list.includes(world) === isMember) return;
  const next = isMember ? list.concat([world]) : list.filter((other) => other !== world);
  if (next.length) lists.set(key, next);
  else lists.delete(key);
}

/** Finds worlds by account, by owner and for quick play, at a cost that does not grow with their number. */
export class WorldIndex<World> {
  private readonly byAccount = new Map<number, readonly World[]>();
  private readonly owned = new Set<World>();
  private readonly ownedCounts = new Map<number, number>();
  private readonly privateByOwner = new Map<number, readonly World[]>();
  private readonly desertedOrders = new SortedNumbers();
  private readonly deserted = new Map<number, World>();
  private readonly byGame = new Map<string, Record<'shared' | 'vacant', WorldsByOptions<World>>>();

  constructor(private readonly factsOf: (world: World) => IndexedFacts) {}

  /** Adds a world, or takes note of a change in it. */
  update(world: World): void {
    const facts = this.factsOf(world);
    this.file(world, facts, !facts.isClosing);
  }

  /** `accounts` must have all that it was set for. */
  remove(world: World, accounts: Iterable<number>): void {
    this.file(world, this.factsOf(world), false);
    for (const account of accounts) this.setAccount(world, account, false);
  }

  setAccount(world: World, account: number, isInvolved: boolean): void {
    setMember(this.byAccount, account, world, isInvolved);
  }

  private file(world: World, facts: IndexedFacts, isLive: boolean): void {
    const { order, game, config, options } = facts;
    // Lasting worlds have limits of their own, which count those that sleep too.
    if (config.owner !== undefined) this.setOwned(world, config.owner, isLive && !facts.isLasting);
    if (config.kind === 'private') return this.filePrivate(world, facts, isLive);
    const lists = this.byGame.get(game) ?? { shared: new WorldsByOptions(), vacant: new WorldsByOptions() };
    this.byGame.set(game, lists);
    if (isLive && facts.isShared) lists.shared.add(order, world, options);
    else lists.shared.delete(order);
    if (isLive && facts.isShared && facts.hasFreeSeat) lists.vacant.add(order, world, options);
    else lists.vacant.delete(order);
  }

  private setOwned(world: World, owner: number, isLive: boolean): void {
    if (this.owned.has(world) === isLive) return;
    this.owned[isLive ? 'add' : 'delete'](world);
    const count = this.countOwned(owner) + (isLive ? 1 : -1);
    if (count) this.ownedCounts.set(owner, count);
    else this.ownedCounts.delete(owner);
  }

  private filePrivate(world: World, { order, config, isDeserted, isLasting }: IndexedFacts, isLive: boolean): void {
    const isCounted = isLive && !isLasting && config.owner !== undefined;
    if (config.owner !== undefined) setMember(this.privateByOwner, config.owner, world, isCounted);
    if (isCounted && isDeserted) {
      this.deserted.set(order, world);
      this.desertedOrders.add(order);
    } else if (this.deserted.delete(order)) this.desertedOrders.delete(order);
  }

  private oldestFirst(worlds: Iterable<World>): World[] {
    return Array.from(worlds, (world) => ({ world, order: this.factsOf(world).order }))
      .sort((a, b) => a.order - b.order)
      .map(({ world }) => world);
  }

  /** In no order, and with those that are on their way out. */
  involving(account: number): readonly World[] {
    return this.byAccount.get(account) ?? NONE;
  }

  /** The worlds of one account, or of all accounts. */
  countOwned(owner?: number): number {
    return owner === undefined ? this.owned.size : (this.ownedCounts.get(owner) ?? 0);
  }

  countPrivate(owner: number): number {
    return this.privateByOwner.get(owner)?.length ?? 0;
  }

  /** Among the private worlds of one account, or of all accounts. */
  oldestDeserted(owner?: number): World | undefined {
    if (owner === undefined) return this.deserted.get(this.desertedOrders.values[0]);
    return this.oldestFirst(this.privateByOwner.get(owner) ?? NONE).find((world) => this.factsOf(world).isDeserted);
  }

  /** The few public worlds, oldest first, among which quick play chooses as it would among all. */
  candidates(search: Search<World>, alsoWeighed: readonly World[] = NONE): World[] {
    const { game, account, mayWait, fits, mayEnter, hasFreeSeat = () => true } = search;
    const own = [...this.involving(account), ...alsoWeighed].filter((world) => {
      const facts = this.factsOf(world);
      return facts.game === game && facts.config.kind !== 'private' && !facts.isClosing && mayEnter(world);
    });
    const lists = this.byGame.get(game);
    const found =
      lists?.vacant.oldest(fits, (world) => mayEnter(world) && hasFreeSeat(world)) ??
      (mayWait ? lists?.shared.oldest(fits, mayEnter) : undefined);
    return this.oldestFirst(new Set(found ? [...own, found] : own));
  }
}
