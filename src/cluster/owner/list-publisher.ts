import type { Clock } from '../../base/clock.js';
import type { Seating } from '../../lobby/seats/seating.js';
import { describe } from '../../lobby/worlds/describe.js';
import type { Ending } from '../../world/journal/records.js';
import type { Peer } from '../bus/peer.js';
import type { Peers } from '../bus/peers.js';
import type { Notes } from '../messages.js';

/** How long a change that nobody waits for may take to reach the other nodes' lists. */
const CHANGES_MS = 100;

function noteOf(seating: Seating, changed?: Iterable<number>): Notes['listed'] {
  const { kind, owner, invite, key } = seating.config;
  const info = describe(seating);
  const { facts, isClosing: closing, overload } = seating;
  const summary = {
    terms: { kind, owner, invite, key },
    text: facts.text,
    info,
    closing,
    overloaded: !!overload,
    lasting: seating.isLasting,
    woken: seating.world?.isWoken,
    savedAs: facts.schema.savedAs,
  };
  const accounts = Array.from(changed ?? seating.accounts(), (account): Notes['listed'][3][number] => [
    account,
    seating.seats.has(account) ? 'seated' : seating.knows(account) ? 'expected' : undefined,
    seating.holds(account),
  ]);
  return [info.id, seating.world?.fence as number, summary, accounts, !changed];
}

/** Keeps this node's worlds up in every node's list. */
export class ListPublisher {
  private readonly listed = new Set<Seating>();
  /** With the accounts whose standing has changed. */
  private readonly changes = new Map<Seating, Set<number>>();
  private cancelFlush: (() => void) | undefined;

  constructor(
    private readonly peers: Peers,
    private readonly clock: Clock,
  ) {
    peers.on('up', (peer: Peer) => {
      for (const seating of this.listed) peer.tell('listed', ...noteOf(seating));
    });
  }

  add(seating: Seating): void {
    this.listed.add(seating);
    this.tellAll('listed', noteOf(seating));
  }

  changed(seating: Seating, account?: number): void {
    if (!this.listed.has(seating)) return;
    const accounts = this.changes.get(seating) ?? new Set();
    this.changes.set(seating, account === undefined ? accounts : accounts.add(account));
    this.cancelFlush ??= this.clock.after(CHANGES_MS, () => this.flush());
  }

  /** Without an ending, the world has moved on. */
  remove(seating: Seating, ending: Ending | undefined): void {
    const { id, fence, isAsleep } = seating.world ?? {};
    // Lists show a sleeping world as it last was.
    if (isAsleep) this.flush();
    this.changes.delete(seating);
    if (this.listed.delete(seating))
      this.tellAll('unlisted', [
        id as number,
        fence as number,
        ending && { cause: ending.cause, reason: ending.reason },
        isAsleep,
      ]);
  }

  flush(): void {
    this.cancelFlush?.();
    this.cancelFlush = undefined;
    for (const [seating, accounts] of this.changes) this.tellAll('listed', noteOf(seating, accounts));
    this.changes.clear();
  }

  private tellAll<Type extends 'listed' | 'unlisted'>(type: Type, note: Notes[Type]): void {
    for (const peer of this.peers.all) peer.tell(type, ...note);
  }
}
