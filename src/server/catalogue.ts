import { dirname, join } from 'node:path';
import type { Page } from '../gateway/http.js';
import { Turns } from '../lobby/turns.js';
import { GameError, type ReloadSummary, serveGames } from '../supervisor/reload.js';
import type { Supervisor } from '../supervisor/supervisor.js';
import { bundlePage, bundleRules } from './bundler.js';
import { absoluteGames, gameFiles, USUAL_PRACTICE } from './game-files.js';
import { packagePath } from './package.js';
import type { Workshop } from './workshop.js';

const MAX_WAITING_RELOADS = 4;

export const pageFolder = (rulesFile: string): string => join(dirname(rulesFile), 'page');

/** The games that are served: it builds them from their files, at the start and at each reload. */
export class Catalogue {
  /** By game id. */
  pages: ReadonlyMap<string, Page> = new Map();
  /** The rules files, by game id. */
  files: ReadonlyMap<string, string> = new Map();
  readonly turns = new Turns({ most: MAX_WAITING_RELOADS, what: 'reloads' });
  /** The page of every game that has none of its own. It is built when one first needs it. */
  private generic: Page | undefined;

  constructor(
    private readonly supervisor: Supervisor,
    private list: readonly string[] | undefined,
    private readonly chosenPractice: string | undefined,
    private readonly workshop?: Workshop,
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
      const note = this.workshop?.noteSource;
      if (note) for (const entry of absoluteGames(list ?? this.list ?? [])) note(entry);
      const files = gameFiles(list ?? this.list);
      for (const file of files) note?.(dirname(file));
      const code = await Promise.all(files.map((file) => bundleRules(file, note)));
      const pages = await Promise.all(files.map((file) => bundlePage(pageFolder(file), note)));
      if (pages.includes(undefined)) this.generic ??= await bundlePage(packagePath('web/generic'));
      return serveGames(this.supervisor, code, (games) => {
        this.list = list ?? this.list;
        const ids = [...games.keys()];
        this.files = new Map(ids.map((id, i) => [id, files[i]]));
        this.pages = new Map(ids.map((id, i) => [id, (pages[i] ?? this.generic) as Page]));
        this.workshop?.switched();
      });
    });
  }
}
