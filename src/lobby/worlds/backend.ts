import type { Clock } from '../../base/clock.js';
import type { Store } from '../../store/store.js';
import type { Supervisor } from '../../supervisor/supervisor.js';
import { ListedSleepers } from '../lasting/listed-sleepers.js';
import { PublicList } from '../list/public-list.js';
import type { HttpTickets } from '../matchmaking/http-tickets.js';
import type { MatchQueue } from '../matchmaking/queue.js';
import type { Broadcast } from '../sessions/broadcasts.js';
import { describe } from './describe.js';
import { Directory } from './directory.js';
import { LocalWorlds } from './local-worlds.js';
import { WorldEvents } from './world-events.js';
import type { Worlds } from './worlds.js';

/** All that differs, for the lobby, between a single server and a node of a cluster. */
export interface LobbyBackend {
  /** The worlds that its sessions can reach, which in a cluster are those of every node. */
  readonly worlds: Worlds;
  readonly worldEvents: WorldEvents;
  readonly publicList: PublicList;
  readonly listedSleepers: ListedSleepers;
  /** The worlds that run on this server. */
  readonly directory: Directory;
  /** The queue that this server keeps. In a cluster, only the matchmaker's has anyone in it. */
  readonly queue: MatchQueue;
  readonly httpTickets: HttpTickets;
  /** Runs when another node says that one of this server's worlds has mail. */
  onMail(listener: (world: number) => void): void;
  /** Takes a broadcast to the other nodes. */
  publish(broadcast: Broadcast): void;
}

/** The backend of a server that is in no cluster. */
export function localBackend(deps: {
  supervisor: Supervisor;
  store: Store;
  clock: Clock;
  sleepSeconds?: number;
}): LobbyBackend {
  const directory = new Directory(deps);
  const worlds = new LocalWorlds({ ...deps, directory });
  const worldEvents = new WorldEvents();
  const publicList = new PublicList((id) => {
    const seating = directory.find(id);
    if (!seating || seating.isRecovering) return listedSleepers.get(id);
    return seating.isClosing && !seating.isSleeping ? undefined : describe(seating);
  });
  const listedSleepers: ListedSleepers = new ListedSleepers(deps.store, (id) => publicList.touch(id));
  directory.on('changed', ({ isPrivate, world }) => !isPrivate && world && publicList.touch(world.id as number));
  directory.on('listed', (seating, world) => {
    if (seating.isPrivate) return;
    publicList.touch(world.id as number);
    if (!world.isWoken) worldEvents.emit('started', describe(seating));
    world.on('ended', ({ reason }) => {
      listedSleepers.set(
        world.id as number,
        world.isAsleep && seating.config.kind === 'run' ? describe(seating) : undefined,
      );
      if (!world.isAsleep) worldEvents.emit('ended', world.id as number, reason);
    });
  });
  return {
    worlds,
    worldEvents,
    publicList,
    listedSleepers,
    directory,
    queue: worlds.queue,
    httpTickets: worlds.httpTickets,
    onMail() {},
    publish() {},
  };
}
