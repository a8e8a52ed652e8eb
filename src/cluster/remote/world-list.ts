import { EventEmitter } from 'node:events';
import { every } from '../../base/clock.js';
import { unknownWorld } from '../../lobby/errors.js';
import { type IndexedFacts, WorldIndex } from '../../lobby/worlds/world-index.js';
import type { Store } from '../../store/store.js';
import type { Ending } from '../../world/journal/records.js';
import type { Peer } from '../bus/peer.js';
import type { Peers } from '../bus/peers.js';
import { withRetries } from '../bus/retry.js';
import { moved } from '../errors.js';
import type { AfterFence, ListedSeat, Notes, Questions, Summary, WorldQuestion } from '../messages.js';

const SWEEP_MS = 1000;

/** What a node knows of one of the cluster's worlds. */
export interface Entry {
  readonly id: number;
  /** The highest that was seen. Any message with a lower one is dropped. */
  fence: number;
  /** Absent while the world is between owners, or its owner is out of reach. */
  owner: Peer | undefined;
  summary: Summary;
  readonly accounts: Map<number, ListedSeat>;
  /** The accounts whose seats have no session. */
  held?: Set<number>;
  /** Set once it has left the list by going to sleep. When it wakes, it is another entry. */
  isAsleep?: boolean;
}

function indexedFactsOf({ id, summary: { terms, info, closing, lasting }, accounts }: Entry): IndexedFacts {
  return {
    order: id,
    game: info.game,
    config: terms,
    options: info.options,
    isLasting: lasting,
    isClosing: closing,
    isShared: info.open && info.seats > 1,
    hasFreeSeat: accounts.size < info.seats,
    isDeserted: !info.players && !info.spectators && !accounts.has(terms.owner as number),
  };
}

interface Events {
  started: [entry: Entry];
  /** The world has another owner or fencing number, or none. */
  moved: [entry: Entry];
  changed: [entry: Entry];
  ended: [entry: Entry, ending: Ending];
}

/** This node's copy of the list of all worlds, which their owners keep up. It only says whom to ask. */
export class WorldList extends EventEmitter<Events> {
  readonly entries = new Map<number, Entry>();
  readonly index = new WorldIndex(indexedFactsOf);
  private readonly counts = new WeakMap<Peer, number>();
  private readonly byInvite = new Map<string, Entry>();
  private readonly ownerless = new Set<Entry>();
  private isSweeping = false;
  readonly close: () => void;

  constructor(
    private readonly peers: Peers,
    private readonly store: Store,
  ) {
    super();
    peers.onNote('listed', (...note) => this.listed(...note));
    peers.onNote('unlisted', (_peer, id, fence, ending, isAsleep) => {
      const entry = this.entries.get(id);
      if (!entry || fence < entry.fence) return;
      if (ending) this.end(entry, ending, isAsleep);
      else this.disown(entry);
    });
    peers.on('down', (peer) => {
      for (const entry of this.entries.values()) if (entry.owner === peer) this.disown(entry);
    });
    this.close = every(peers.clock, SWEEP_MS, () => void this.sweep());
  }

  get(world: number | string): Entry | undefined {
    return typeof world === 'string' ? this.byInvite.get(world) : this.entries.get(world);
  }

  /** Those that are not on their way out, oldest first. */
  running(among: Iterable<Entry> = this.entries.values()): Entry[] {
    return [...among].filter(({ summary }) => !summary.closing).sort((a, b) => a.id - b.id);
  }

  knowing(account: number): Entry[] {
    return this.running(this.index.involving(account));
  }

  /** How many worlds a node owns. */
  countOn(peer: Peer): number {
    return this.counts.get(peer) ?? 0;
  }

  private count(peer: Peer | undefined, change: number): void {
    if (peer) this.counts.set(peer, this.countOn(peer) + change);
  }

  private setOwner(entry: Entry, owner: Peer | undefined): void {
    this.count(entry.owner, -1);
    this.count(owner, 1);
    entry.owner = owner;
  }

  /** Like `get`, but it waits for a world that runs according to the database, and has not been heard of yet. */
  async find(world: number | string): Promise<Entry | undefined> {
    return (
      this.get(world) ??
      withRetries(this.peers, async () => {
        const isRunning = !this.get(world) && (await this.store.query('isRunning', world));
        if (isRunning && !this.get(world)) throw moved();
        return this.get(world);
      })
    );
  }

  /** Asks a world's owner, and asks again if the world moves meanwhile. With `once`, the question is acted on at most once. */
  ask<Type extends WorldQuestion>(
    id: number,
    type: Type,
    rest: () => AfterFence<Questions[Type][0]>,
    once = false,
  ): Promise<Questions[Type][1]> {
    const ask = async (): Promise<Questions[Type][1]> => {
      const entry = this.entries.get(id);
      if (!entry) throw unknownWorld(id);
      if (!entry.owner) throw moved();
      return entry.owner.ask(type, ...([id, entry.fence, ...rest()] as unknown as Questions[Type][0]));
    };
    return withRetries(this.peers, ask, once);
  }

  private listed(owner: Peer, ...[id, fence, summary, accounts, whole]: Notes['listed']): void {
    const known = this.entries.get(id);
    if (known ? fence < known.fence : !whole) return;
    const entry: Entry = known ?? { id, fence, owner: undefined, summary, accounts: new Map() };
    const hasMoved = entry.fence !== fence || entry.owner !== owner;
    this.setOwner(entry, owner);
    Object.assign(entry, { fence, summary: { ...summary, terms: entry.summary.terms } });
    if (whole) for (const account of [...entry.accounts.keys()]) this.setAccount(entry, account, undefined);
    for (const standing of accounts) this.setAccount(entry, ...standing);
    this.index.update(entry);
    if (known) this.emit('changed', entry);
    if (!hasMoved) return;
    this.entries.set(id, entry);
    this.byInvite.set(summary.terms.invite, entry);
    this.ownerless.delete(entry);
    if (!known) this.emit('started', entry);
    this.emit('moved', entry);
  }

  private setAccount(entry: Entry, account: number, state: ListedSeat | undefined, isHeld = false): void {
    if (isHeld) (entry.held ??= new Set()).add(account);
    else entry.held?.delete(account);
    if (state) entry.accounts.set(account, state);
    else entry.accounts.delete(account);
    this.index.setAccount(entry, account, !!state);
  }

  private disown(entry: Entry): void {
    this.setOwner(entry, undefined);
    this.ownerless.add(entry);
    this.emit('moved', entry);
  }

  private end(entry: Entry, ending: Ending, isAsleep = false): void {
    if (!this.entries.delete(entry.id)) return;
    entry.isAsleep = isAsleep;
    this.byInvite.delete(entry.summary.terms.invite);
    this.ownerless.delete(entry);
    this.index.remove(entry, entry.accounts.keys());
    this.count(entry.owner, -1);
    this.emit('ended', entry, ending);
  }

  /** Finds the worlds that ended, or went to sleep, while no owner could say so. */
  private async sweep(): Promise<void> {
    if (this.isSweeping || !this.ownerless.size) return;
    this.isSweeping = true;
    const ids = Array.from(this.ownerless, ({ id }) => id);
    // If the database fails, the next round tries again.
    for (const { id, ...ending } of await this.store.query('endedAmong', ids).catch(() => [])) {
      const entry = this.entries.get(id);
      if (entry && !entry.owner) this.end(entry, ending as Ending, ending.cause === 'asleep');
    }
    this.isSweeping = false;
  }
}
