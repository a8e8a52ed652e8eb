import type { Requests } from '../../host/protocol/messages.js';
import type { DormantRow } from '../../store/queries/sleepers.js';
import type { WorldRequest } from '../../supervisor/handles/local-world-handle.js';
import type { WorldInfo } from '../../wire/messages/lobby.js';
import type { Person } from '../../world/engine/step.js';
import { LobbyError } from '../errors.js';
import type { Session } from '../sessions/session.js';
import { describeDormant } from '../worlds/describe.js';
import type { JoinParams, WorldEntry } from '../worlds/worlds.js';

/** What can be said of a world without asking it. */
type Known = Pick<
  WorldEntry,
  'config' | 'game' | 'node' | 'overload' | 'isPaused' | 'isLasting' | 'describe' | 'seats' | 'knows' | 'holds'
>;

/** Of the seats, it knows only whether `account` keeps one. */
export function knownOf(row: DormantRow, account?: number): Known {
  const seats = (other: number): boolean => other === account;
  const { kind, owner_id, invite, key, game, lasting, end_reason } = row;
  return {
    config: { kind, owner: owner_id ?? undefined, invite, key: key ?? undefined },
    game,
    isPaused: end_reason !== null,
    isLasting: !!lasting,
    describe: () => describeDormant(row),
    seats,
    knows: seats,
    holds: seats,
  };
}

export interface Waker {
  /** The world, woken if need be. */
  awake(id: number): Promise<WorldEntry>;
  /** Ends a world that cannot be woken, and returns whether this was one. */
  endDormant(id: number, reason: string): Promise<boolean>;
}

/** A world that sleeps, or may at any moment. What it is asked wakes it, and what is said of it does not. */
export class WakingEntry implements WorldEntry {
  readonly config: WorldEntry['config'];
  readonly game: string;
  readonly node?: string;
  readonly overload?: string;
  readonly isPaused: boolean;
  readonly isLasting: boolean;

  constructor(
    private readonly id: number,
    private known: Known,
    private readonly waker: Waker,
  ) {
    ({
      config: this.config,
      game: this.game,
      node: this.node,
      overload: this.overload,
      isPaused: this.isPaused,
      isLasting: this.isLasting,
    } = known);
  }

  describe = (): WorldInfo => this.known.describe();
  seats = (account: number): boolean => this.known.seats(account);
  knows = (account: number): boolean => this.known.knows(account);
  holds = (account: number): boolean => this.known.holds(account);

  enter(session: Session, person: Person, params: JoinParams): Promise<void> {
    return this.use((entry) => entry.enter(session, person, params));
  }

  seatParty(people: readonly Person[], request: unknown): Promise<void> {
    return this.use((entry) => entry.seatParty(people, request));
  }

  refresh(): Promise<void> {
    return this.use((entry) => entry.refresh());
  }

  async kill(reason = 'The world was killed'): Promise<void> {
    if (!(await this.waker.endDormant(this.id, reason))) await this.use((entry) => entry.kill(reason));
  }

  resume(): Promise<void> {
    return this.use((entry) => entry.resume());
  }

  ask<Type extends WorldRequest>(type: Type, request: Omit<Requests[Type][0], 'world'>): Promise<Requests[Type][1]> {
    return this.use((entry) => entry.ask(type, request));
  }

  /** A world that is asked something stays awake for a while, so a few tries are enough. */
  private async use<Result>(action: (entry: WorldEntry) => Promise<Result>, tries = 5): Promise<Result> {
    const entry = await this.waker.awake(this.id);
    this.known = entry;
    return action(entry).catch((error) =>
      tries > 1 && mayHaveSlept(error) ? this.use(action, tries - 1) : Promise.reject(error),
    );
  }
}

/** To another node, a world that has just gone to sleep is unknown. */
export const mayHaveSlept = (error: unknown): boolean =>
  error instanceof LobbyError && ['asleep', 'unknown-world'].includes(error.code);
