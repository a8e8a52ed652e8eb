import type { Clock } from '../../base/clock.js';
import type { Store } from '../../store/store.js';
import type { Supervisor } from '../../supervisor/supervisor.js';
import { PublicList } from '../list/public-list.js';
import type { HttpTickets } from '../matchmaking/http-tickets.js';
import type { MatchQueue } from '../matchmaking/queue.js';
import type { Broadcast } from '../sessions/broadcasts.js';
import { Directory, describe } from './directory.js';
import { LocalWorlds } from './local-worlds.js';
import { WorldEvents } from './world-events.js';
import type { Worlds } from './worlds.js';

/** All that differs, for the lobby, between a single server and a node of a cluster. */
export interface LobbyBackend {
  /** The worlds that its sessions can reach, which in a cluster are those of every node. */
  readonly worlds: Worlds;
  readonly worldEvents: WorldEvents;
  readonly publicList: PublicList;
  /** The worlds that run on this server. */
  readonly directory: Directory;
  /** The queue that this server keeps. In a cluster, only the matchmaker's has anyone in it. */
  readonly queue: MatchQueue;
  readonly httpTickets: HttpTickets;
  /** Takes a broadcast to the other nodes. */
  publish(broadcast: Broadcast): void;
}

/** The backend of a server that is in no cluster. */
export function localBackend(deps: { supervisor: Supervisor; store: Store; clock: Clock }): LobbyBackend {
  const directory = new Directory(deps);
  const worlds = new LocalWorlds({ ...deps, directory });
  const worldEvents = new WorldEvents();
  const publicList = new PublicList((id) => {
    const seating = directory.find(id);
    return seating && !seating.isClosing ? describe(seating) : undefined;
  });
  directory.on('changed', ({ isPrivate, world }) => !isPrivate && world && publicList.touch(world.id as number));
  directory.on('listed', (seating, world) => {
    if (seating.isPrivate) return;
    publicList.touch(world.id as number);
    worldEvents.emit('started', describe(seating));
    world.on('ended', ({ reason }) => {
      publicList.touch(world.id as number);
      worldEvents.emit('ended', world.id as number, reason);
    });
  });
  return {
    worlds,
    worldEvents,
    publicList,
    directory,
    queue: worlds.queue,
    httpTickets: worlds.httpTickets,
    publish() {},
  };
}
