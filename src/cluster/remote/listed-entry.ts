import type { Requests } from '../../host/protocol/messages.js';
import { asleep } from '../../lobby/errors.js';
import { requirePlayable } from '../../lobby/seats/enter.js';
import type { Session } from '../../lobby/sessions/session.js';
import type { JoinParams, WorldEntry } from '../../lobby/worlds/worlds.js';
import type { WorldRequest } from '../../supervisor/handles/local-world-handle.js';
import type { WorldInfo } from '../../wire/messages/lobby.js';
import type { Person } from '../../world/engine/step.js';
import { unlessEnded } from '../errors.js';
import type { RemoteSeatings } from './remote-seatings.js';
import type { Entry, WorldList } from './world-list.js';

/** A world of any node. What it says comes from this node's list, and what it does is asked of the owner. */
export class ListedEntry implements WorldEntry {
  constructor(
    private readonly listed: Entry,
    private readonly deps: { readonly list: WorldList; readonly seatings: RemoteSeatings },
  ) {}

  get config(): WorldEntry['config'] {
    return this.listed.summary.terms;
  }

  get game(): string {
    return this.listed.summary.info.game;
  }

  get node(): string | undefined {
    return this.listed.owner?.status.name;
  }

  get isPaused(): boolean {
    return !!this.listed.summary.info.paused;
  }

  get isLasting(): boolean {
    return !!this.listed.summary.lasting;
  }

  describe(): WorldInfo {
    return this.listed.summary.info;
  }

  seats(account: number): boolean {
    return this.listed.accounts.get(account) === 'seated';
  }

  knows(account: number): boolean {
    return this.listed.accounts.has(account);
  }

  holds(account: number): boolean {
    return !!this.listed.held?.has(account);
  }

  async enter(session: Session, person: Person, { spectate, resume, yields, request }: JoinParams): Promise<void> {
    requirePlayable(session, this.listed.summary);
    if (this.listed.isAsleep) throw asleep();
    await this.deps.seatings.of(this.listed).enter(session, person, { spectate, resume, yields, request });
  }

  seatParty(people: readonly Person[], request: unknown): Promise<void> {
    return this.deps.list.ask(this.listed.id, 'seatParty', () => [people, request]);
  }

  refresh(): Promise<void> {
    return this.deps.list.ask(this.listed.id, 'refresh', () => []);
  }

  kill(reason?: string): Promise<void> {
    const killing = this.deps.list.ask(this.listed.id, 'kill', () => [reason]);
    return killing.catch((error) => (this.listed.isAsleep ? Promise.reject(error) : unlessEnded(error)));
  }

  resume(): Promise<void> {
    return this.deps.list.ask(this.listed.id, 'resume', () => [false], true);
  }

  ask<Type extends WorldRequest>(type: Type, request: Omit<Requests[Type][0], 'world'>): Promise<Requests[Type][1]> {
    return this.deps.list.ask(this.listed.id, 'request', () => [type, request], true) as Promise<never>;
  }
}
