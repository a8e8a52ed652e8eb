import { EventEmitter } from 'node:events';
import { every } from '../../base/clock.js';
import { unknownWorld } from '../../lobby/errors.js';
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
  readonly held: Set<number>;
}

interface Events {
  started: [entry: Entry];
  /** The world has another owner or fencing number, or none. */
  moved: [entry: Entry];
  ended: [entry: Entry, ending: Ending];
}

/** This node's copy of the list of all worlds, which their owners keep up. It only says whom to ask. */
export class WorldList extends EventEmitter<Events> {
  readonly entries = new Map<number, Entry>();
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
    peers.onNote('unlisted', (_peer, id, fence, ending) => {
      const entry = this.entries.get(id);
      if (!entry || fence < entry.fence) return;
      if (ending) this.end(entry, ending);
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
  running(isWanted: (entry: Entry) => boolean = () => true): Entry[] {
    const wanted = [...this.entries.values()].filter((entry) => isWanted(entry) && !entry.summary.closing);
    return wanted.sort((a, b) => a.id - b.id);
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
    const entry = known ?? { id, fence, owner, summary, accounts: new Map(), held: new Set() };
    const hasMoved = !known || entry.fence !== fence || entry.owner !== owner;
    Object.assign(entry, { fence, owner, summary: { ...summary, terms: entry.summary.terms } });
    if (whole) for (const known of [entry.accounts, entry.held]) known.clear();
    for (const [account, state, isHeld] of accounts) {
      entry.held[isHeld ? 'add' : 'delete'](account);
      if (state) entry.accounts.set(account, state);
      else entry.accounts.delete(account);
    }
    if (!hasMoved) return;
    this.entries.set(id, entry);
    this.byInvite.set(summary.terms.invite, entry);
    this.ownerless.delete(entry);
    if (!known) this.emit('started', entry);
    this.emit('moved', entry);
  }

  private disown(entry: Entry): void {
    entry.owner = undefined;
    this.ownerless.add(entry);
    this.emit('moved', entry);
  }

  private end(entry: Entry, ending: Ending): void {
    if (!this.entries.delete(entry.id)) return;
    this.byInvite.delete(entry.summary.terms.invite);
    this.ownerless.delete(entry);
    this.emit('ended', entry, ending);
  }

  /** Finds the worlds that ended while no owner could say so. */
  private async sweep(): Promise<void> {
    if (this.isSweeping || !this.ownerless.size) return;
    this.isSweeping = true;
    const ids = Array.from(this.ownerless, ({ id }) => id);
    // If the database fails, the next round tries again.
    for (const { id, ...ending } of await this.store.query('endedAmong', ids).catch(() => [])) {
      const entry = this.entries.get(id);
      if (entry && !entry.owner) this.end(entry, ending as Ending);
    }
    this.isSweeping = false;
  }
}
