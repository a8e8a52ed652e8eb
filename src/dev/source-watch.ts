import { readdirSync, statSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';
import { type Clock, every } from '../base/clock.js';
import { packagePath } from '../base/package-paths.js';

export const LOOK_EVERY_MS = 100;
/** These stand for all that is installed, since a package manager writes one of them last. */
const PROJECT_FILES = ['package.json', 'package-lock.json', 'tsconfig.json'];

/** Whether a path is neither an installed package's nor the engine's. */
export const isAuthors = (path: string): boolean =>
  !path.includes(`${sep}node_modules${sep}`) && !`${path}${sep}`.startsWith(packagePath('dist/'));

/** Differs whenever a file has been written or replaced, or a folder has other files, an editor's own aside. */
function stampOf(path: string): string {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats?.isDirectory()) return stats ? `${stats.ino} ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}` : '';
    return JSON.stringify(readdirSync(path).filter((name) => !/^[.#]|~$/.test(name)));
  } catch {
    return '';
  }
}

/**
 * Looks at the sources again and again. Unlike the system's notices of change, that goes by name, so it holds through a
 * save by renaming, a folder that a checkout replaces, and a mount in a container.
 */
export class SourceWatch {
  private readonly stamps = new Map<string, string>();

  readonly note = (path: string): void => {
    if (this.stamps.has(path) || !isAuthors(path)) return;
    this.stamps.set(path, stampOf(path));
  };

  /** Also watches how the projects that a folder lies in are set up. */
  noteProjectOf(folder: string): void {
    for (const name of PROJECT_FILES) this.note(join(folder, name));
    if (dirname(folder) !== folder) this.noteProjectOf(dirname(folder));
  }

  get paths(): string[] {
    return [...this.stamps.keys()];
  }

  /** Runs `changed` once a change has come to rest, and never twice at a time. The result stops the watch. */
  start(clock: Clock, changed: () => Promise<void>): () => void {
    let isDue = false;
    let isBusy = false;
    return every(clock, LOOK_EVERY_MS, () => {
      if (this.restamp()) isDue = true;
      else if (isDue && !isBusy) {
        [isDue, isBusy] = [false, true];
        void changed().finally(() => {
          isBusy = false;
        });
      }
    });
  }

  private restamp(): boolean {
    let differs = false;
    for (const [path, before] of this.stamps) {
      const stamp = stampOf(path);
      this.stamps.set(path, stamp);
      differs ||= stamp !== before;
    }
    return differs;
  }
}
