import { LobbyError } from '../../lobby/errors.js';
import type { ListUpdates } from '../../lobby/list/list-updates.js';
import type { ListReader } from '../../lobby/list/watchers.js';
import type { SdkRequest } from './request-schemas.js';

export const MAX_WATCHED_PAGES = 8;

/** What one client watches of the list of worlds. */
export class ListWatches {
  private stopWhole: (() => void) | undefined;
  /** By the client's number for each. */
  private readonly pages = new Map<number, () => void>();

  constructor(
    private readonly listUpdates: ListUpdates,
    private readonly reader: ListReader,
  ) {}

  handle(request: Extract<SdkRequest, { command: 'watchWorlds' | 'watchWorldPage' }>): void {
    const { listUpdates, reader, pages } = this;
    if (request.command === 'watchWorlds') {
      this.stopWhole?.();
      this.stopWhole = request.on ? listUpdates.watchWhole(reader) : undefined;
      return;
    }
    const { watch, on } = request;
    pages.get(watch)?.();
    pages.delete(watch);
    if (!on) return;
    if (pages.size >= MAX_WATCHED_PAGES)
      throw new LobbyError('too-many', `A connection may watch at most ${MAX_WATCHED_PAGES} pages of worlds`);
    pages.set(watch, listUpdates.watchPage(reader, watch, request));
  }

  stop(): void {
    this.stopWhole?.();
    for (const stop of this.pages.values()) stop();
  }
}
