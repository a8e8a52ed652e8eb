import { dirname, join } from 'node:path';
import type { Page } from '../gateway/http.js';
import { Turns } from '../lobby/turns.js';
import { GameError, type ReloadSummary, serveGames } from '../supervisor/reload.js';
import type { Supervisor } from '../supervisor/supervisor.js';
import { bundlePage, bundleRules } from './bundler.js';
import { gameFiles, USUAL_PRACTICE } from './game-files.js';

const MAX_WAITING_RELOADS = 4;

/** The games that are served: it builds them from their files, at the start and at each reload. */
export class Catalogue {
  /** By game id. */
  pages: ReadonlyMap<string, Page> = new Map();
  readonly turns = new Turns(MAX_WAITING_RELOADS);

  constructor(
    private readonly supervisor: Supervisor,
    private list: readonly string[] | undefined,
    private readonly chosenPractice: string | undefined,
  ) {}

  /** The game of practice worlds: the chosen or the usual one, and failing those any that has a text mode. */
  get practice(): string | undefined {
    const playable = [...this.supervisor.games.values()].filter(({ text }) => text).map(({ schema }) => schema.id);
    return playable.find((id) => id === (this.chosenPractice ?? USUAL_PRACTICE)) ?? playable[0];
  }

  checkPractice(): void {
    const id = this.chosenPractice;
    if (id === undefined || id === this.practice) return;
    const games = [...this.supervisor.games.keys()];
    throw new GameError(
      games.includes(id)
        ? `The practice game "${id}" has no text mode`
        : `The practice game "${id}" is not served. Use one of: ${games.join(', ')}`,
    );
  }

  /** Builds the games anew and serves them. A `list` that is given replaces the one before, if all goes well. */
  load(list?: readonly string[]): Promise<ReloadSummary> {
    return this.turns.take(async () => {
      const files = gameFiles(list ?? this.list);
      const code = await Promise.all(files.map(bundleRules));
      const pages = await Promise.all(files.map((file) => bundlePage(join(dirname(file), 'page'))));
      return serveGames(this.supervisor, code, (games) => {
        this.list = list ?? this.list;
        this.pages = new Map([...games.keys()].flatMap((id, i) => (pages[i] ? [[id, pages[i]]] : [])));
      });
    });
  }
}
