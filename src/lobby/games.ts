import type { Supervisor } from '../supervisor/supervisor.js';
import type { GameInfo } from '../wire/messages/lobby.js';
import type { GameFacts } from '../world/engine/loaded-game.js';
import { LobbyError } from './errors.js';

export type PathsOf = (game: string) => Pick<GameInfo, 'page' | 'cover' | 'replayScript'>;

/** The games that are served, as clients may ask for them. */
export class Games {
  constructor(
    private readonly supervisor: Pick<Supervisor, 'games'>,
    private readonly pathsOf: PathsOf,
  ) {}

  list(): GameInfo[] {
    return [...this.supervisor.games.keys()].sort().map((id) => this.info(id));
  }

  info(id: string): GameInfo {
    const { name, description, seats, options, queue, entry = 'open', worlds, lasting } = this.require(id).schema;
    return {
      id,
      name,
      description,
      seats: seats.max,
      ...this.pathsOf(id),
      options,
      queue: queue?.size,
      ...(queue?.teams && { teams: queue.teams }),
      ...(entry !== 'open' && { entry }),
      ...(worlds && { worlds: Object.keys(worlds) }),
      ...(lasting && { lasting }),
    };
  }

  all(): GameFacts[] {
    return [...this.supervisor.games.values()];
  }

  find(id: string): GameFacts | undefined {
    return this.supervisor.games.get(id);
  }

  require(id: string): GameFacts {
    const facts = this.supervisor.games.get(id);
    if (facts) return facts;
    throw new LobbyError('unknown-game', `Unknown game id ${id}`);
  }

  withAdapterAt(path: string): GameFacts | undefined {
    return [...this.supervisor.games.values()].find(({ adapterPaths }) => adapterPaths.includes(path));
  }
}
