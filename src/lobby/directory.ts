import { randomBytes } from 'node:crypto';
import type { Store } from '../store/store.js';
import type { RemoteWorld } from '../supervisor/remote-world.js';
import type { Supervisor } from '../supervisor/supervisor.js';
import type { Clock } from '../wire/clock.js';
import type { WorldInfo } from '../wire/lobby-messages.js';
import { SavedData } from './saved-data.js';
import { Seating, type WorldTerms } from './seating.js';

const INVITE_BYTES = 12;

interface DirectoryParts {
  readonly supervisor: Supervisor;
  readonly store: Store;
  readonly clock: Clock;
}

/** Told of the worlds that are not private. */
interface Announcer {
  started(world: WorldInfo): void;
  ended(id: number, reason: string): void;
}

export function describe(seating: Seating): WorldInfo {
  const { id, listing, durable, options, facts, bots } = seating.world as RemoteWorld;
  const { seats, spectators } = seating;
  return {
    id: id as number,
    game: facts.schema.id,
    players: seats.size,
    bots,
    spectators: spectators.size,
    seats: facts.schema.seats.max,
    ...listing,
    options,
    durable,
  };
}

/** The worlds that run, by id, by game and by invite code. */
export class Directory {
  private readonly byId = new Map<number, Seating>();
  private readonly byInvite = new Map<string, Seating>();
  /** The worlds of each game, oldest first, with those that are still starting. */
  private readonly byGame = new Map<string, Set<Seating>>();
  private readonly savedData: SavedData;

  constructor(
    private readonly parts: DirectoryParts,
    private readonly announcer: Announcer,
  ) {
    this.savedData = new SavedData(parts.store, (game) => this.byGame.get(game) ?? []);
  }

  /** Brings back the stored worlds, with their seats held. */
  recover(): Promise<void> {
    return this.parts.supervisor.recoverAll((world, { kind, owner_id, invite }) => {
      const terms = { kind, owner: owner_id ?? undefined, invite, facts: world.facts, options: {} };
      this.list(this.seatingFor(terms, world), world);
    });
  }

  /** Without those that are on their way out. */
  all(): Seating[] {
    return [...this.byGame.keys()].flatMap((game) => this.ofGame(game));
  }

  ofGame(game: string): Seating[] {
    return [...(this.byGame.get(game) ?? [])].filter(({ closing }) => !closing);
  }

  /** Those of `all` that have an id, in its order. */
  started(): Seating[] {
    const running = [...this.byId].filter(([, { closing }]) => !closing);
    return running.sort(([a], [b]) => a - b).map(([, seating]) => seating);
  }

  /** By id or by invite code. The world may be on its way out. */
  find(world: number | string): Seating | undefined {
    return typeof world === 'string' ? this.byInvite.get(world) : this.byId.get(world);
  }

  start(wanted: Omit<WorldTerms, 'invite'>): Seating {
    const { kind, owner, facts, options } = wanted;
    const invite = randomBytes(INVITE_BYTES).toString('hex');
    const kept = kind === 'practice' ? undefined : { kind, owner_id: owner ?? null, invite };
    const seating = this.seatingFor({ ...wanted, invite }, this.parts.supervisor.start(facts, options, kept));
    seating.started.then(
      (world) => {
        if (kept && this.list(seating, world) && !seating.isPrivate) this.announcer.started(describe(seating));
      },
      () => {
        this.byGame.get(facts.schema.id)?.delete(seating);
        seating.stopTimers();
      },
    );
    return seating;
  }

  private seatingFor(terms: WorldTerms, world: RemoteWorld | Promise<RemoteWorld>): Seating {
    const seating = new Seating(terms, world, { savedData: this.savedData, clock: this.parts.clock });
    const { id } = terms.facts.schema;
    if (terms.kind !== 'practice') this.byGame.set(id, (this.byGame.get(id) ?? new Set()).add(seating));
    return seating;
  }

  /** Lists a world until it ends. Returns false for one that ended as it started. */
  private list(seating: Seating, world: RemoteWorld): boolean {
    const id = world.id as number;
    const unlist = (): void => {
      this.byId.delete(id);
      this.byInvite.delete(seating.terms.invite);
      this.byGame.get(world.facts.schema.id)?.delete(seating);
    };
    if (world.ending) {
      unlist();
      return false;
    }
    this.byId.set(id, seating);
    this.byInvite.set(seating.terms.invite, seating);
    world.once('ended', ({ reason }) => {
      unlist();
      if (!seating.isPrivate) this.announcer.ended(id, reason);
    });
    return true;
  }
}
