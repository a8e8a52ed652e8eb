import type { ListUpdates } from '../../lobby/worlds/list-updates.js';
import type { SdkRequest } from './request-schemas.js';

/** Where the list goes. */
export interface ListReader {
  send(text: string): void;
  /** The bytes that were sent and have not yet left. */
  backlog(): number;
}

/** Keeps one client told of the list of worlds. The result stops it. */
export function watchList(
  listUpdates: ListUpdates,
  request: SdkRequest & { command: 'watchWorlds' },
  reader: ListReader,
): (() => void) | undefined {
  return request.on ? listUpdates.add((json) => reader.send(`{"type":"worlds","worlds":${json}}`)) : undefined;
}
