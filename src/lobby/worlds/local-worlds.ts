import type { Clock } from '../../base/clock.js';
import type { Payload } from '../../game/schema/values.js';
import type { Store } from '../../store/store.js';
import type { Supervisor } from '../../supervisor/supervisor.js';
import type { Match, QueueProgress } from '../../wire/messages/lobby.js';
import type { GameFacts } from '../../world/engine/loaded-game.js';
import { HttpTickets } from '../matchmaking/http-tickets.js';
import { optionFilterOf } from '../matchmaking/option-filter.js';
import { MatchQueue, type QueueRequest } from '../matchmaking/queue.js';
import { chooseWorld } from '../matchmaking/quick-play.js';
import { enter, requirePlayable } from '../seats/enter.js';
import type { Seating } from '../seats/seating.js';
import type { Ticket } from '../sessions/session.js';
import { type Directory, describe } from './directory.js';
import { endedAgain, revive } from './resume.js';
import type { PlayParams, WorldEntry, Worlds } from './worlds.js';

export async function keepSeats(seating: Seating, accounts: readonly number[]): Promise<Match> {
  for (const account of accounts) seating.expect(account);
  return { world: (await seating.started).id as number, invite: seating.config.invite };
}

/** A world that this server runs. */
export function entryOf(seating: Seating, { store, directory }: { store: Store; directory: Directory }): WorldEntry {
  return {
    config: seating.config,
    game: seating.facts.schema.id,
    overload: seating.overload,
    describe: () => describe(seating),
    seats: (account) => seating.seats.has(account),
    knows: (account) => seating.knows(account),
    holds: (account) => seating.holds(account),
    async enter(session, person, params) {
      requirePlayable(session, seating.facts);
      await enter(seating, session, person, params);
    },
    async kill(reason = 'The world was killed') {
      const ending = { cause: 'killed', reason } as const;
      const world = await seating.started;
      await store.query('endWorld', world.id as number, ending, world.fence);
      await seating.stop(ending);
    },
    resume: () => directory.resume(seating),
    ask: async (type, request) => (await seating.started).ask(type, request),
  };
}

interface LocalWorldsDeps {
  readonly directory: Directory;
  readonly supervisor: Supervisor;
  readonly store: Store;
  readonly clock: Clock;
}

/** The worlds of a server that is in no cluster. */
export class LocalWorlds implements Worlds {
  readonly queue: MatchQueue;
  readonly httpTickets: HttpTickets;
  readonly directory: Directory;
  readonly store: Store;

  constructor({ directory, supervisor, store, clock }: LocalWorldsDeps) {
    this.directory = directory;
    this.store = store;
    this.queue = new MatchQueue({
      clock,
      factsOf: (game) => supervisor.games.get(game),
      startMatch: (...match) => this.startMatch(...match),
    });
    this.httpTickets = new HttpTickets(this.queue, clock);
  }

  get overload(): string | undefined {
    return this.directory.overload;
  }

  all(): WorldEntry[] {
    return this.directory.started().map((seating) => entryOf(seating, this));
  }

  async find(world: number | string): Promise<WorldEntry | undefined> {
    const seating = this.directory.find(world);
    return seating && !seating.isClosing ? entryOf(seating, this) : undefined;
  }

  knowing(account: number): WorldEntry[] {
    return this.directory.started((seating) => seating.knows(account)).map((seating) => entryOf(seating, this));
  }

  ownedBy(account: number): WorldEntry['config'][] {
    return this.directory.all().flatMap(({ config }) => (config.owner === account ? [config] : []));
  }

  async run(owner: number, facts: GameFacts, options: Payload): Promise<WorldEntry> {
    const seating = this.directory.start({ kind: 'run', owner, facts, options });
    await seating.started;
    return entryOf(seating, this);
  }

  async bringBack(id: number): Promise<void> {
    await this.directory.adopt(await revive(this.store, id));
    const seating = this.directory.find(id);
    if (!seating) throw endedAgain(id);
    await this.directory.resume(seating, true);
  }

  play(...[account, facts, params, tried, enter]: Parameters<Worlds['play']>): Promise<void> {
    const { seating, isNew } = this.choose(account, facts, params, tried);
    return enter(entryOf(seating, this), isNew);
  }

  keepSeat(account: number, facts: GameFacts, params: PlayParams): Promise<Match> {
    const { seating } = this.choose(account, facts, params, []);
    for (const other of this.directory.all()) if (other !== seating) other.stopExpecting(account);
    return keepSeats(seating, [account]);
  }

  startMatch(facts: GameFacts, options: Payload, accounts: number[]): Promise<Match> {
    return keepSeats(this.directory.start({ kind: 'play', facts, options }), accounts);
  }

  enqueue(request: QueueRequest, onProgress: (progress: QueueProgress) => void): Ticket {
    return this.queue.add(request, onProgress);
  }

  private choose(
    account: number,
    facts: GameFacts,
    params: PlayParams,
    tried: readonly string[],
  ): { seating: Seating; isNew: boolean } {
    const { directory } = this;
    const { fits, forNewWorld: options } = optionFilterOf(facts.schema, params.options, params.filter);
    if (params.private)
      return { seating: directory.start({ kind: 'private', owner: account, facts, options }), isNew: true };
    // When no host has room, only an admin gets this far, and a new world would be no better.
    const hasRoom = (seating: Seating): boolean => !seating.overload || seating.knows(account) || !!this.overload;
    const candidates = directory
      .ofGame(facts.schema.id)
      .filter((seating) => !seating.isPrivate && !tried.includes(seating.config.invite) && hasRoom(seating));
    const found = chooseWorld(candidates, facts.schema.seats, fits, account);
    return { seating: found ?? directory.start({ kind: 'play', facts, options }), isNew: !found };
  }
}
