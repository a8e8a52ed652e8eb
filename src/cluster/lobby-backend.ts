import type { Clock } from '../base/clock.js';
import { ListedSleepers } from '../lobby/lasting/listed-sleepers.js';
import { PublicList } from '../lobby/list/public-list.js';
import { HttpTickets } from '../lobby/matchmaking/http-tickets.js';
import { MatchQueue } from '../lobby/matchmaking/queue.js';
import type { LobbyBackend } from '../lobby/worlds/backend.js';
import type { Directory } from '../lobby/worlds/directory.js';
import { WorldEvents } from '../lobby/worlds/world-events.js';
import type { Supervisor } from '../supervisor/supervisor.js';
import type { Peers } from './bus/peers.js';
import type { Placement } from './matchmaking/placement.js';
import { serveQueue } from './matchmaking/queue-service.js';
import type { RemoteQueue } from './matchmaking/remote-queue.js';
import type { Owner } from './owner/owner.js';
import { ClusterWorlds } from './remote/cluster-worlds.js';
import { RemoteSeatings } from './remote/remote-seatings.js';
import type { Entry, WorldList } from './remote/world-list.js';

interface ClusterBackendDeps {
  readonly peers: Peers;
  readonly list: WorldList;
  readonly placement: Placement;
  readonly remoteQueue: RemoteQueue;
  readonly directory: Directory;
  readonly owner: Owner;
  readonly supervisor: Supervisor;
  readonly clock: Clock;
}

/** What the lobby of a node stands on: the worlds of every node, and a queue for when this one is the matchmaker. */
export function clusterBackend(deps: ClusterBackendDeps): LobbyBackend {
  const { peers, list, placement, remoteQueue, directory, supervisor, clock } = deps;
  const seatings = new RemoteSeatings(peers, list);
  const worlds = new ClusterWorlds({
    peers,
    list,
    placement,
    seatings,
    queue: remoteQueue,
    store: supervisor.deps.store,
    supervisor,
    directory,
  });
  const queue = new MatchQueue({
    clock,
    factsOf: (game) => supervisor.games.get(game),
    startMatch: (...match) => worlds.startMatch(...match),
  });
  const httpTickets = new HttpTickets(queue, clock);
  serveQueue(peers, queue, httpTickets);

  const worldEvents = new WorldEvents();
  list.on(
    'started',
    ({ summary }) => summary.terms.kind !== 'private' && !summary.woken && worldEvents.emit('started', summary.info),
  );
  list.on('ended', ({ id, summary, isAsleep }, { reason }) => {
    if (summary.terms.kind === 'run') listedSleepers.set(id, isAsleep ? summary.info : undefined);
    if (summary.terms.kind !== 'private' && !isAsleep) worldEvents.emit('ended', id, reason);
  });
  const publicList = new PublicList((id) => {
    const summary = list.get(id)?.summary;
    if (!summary) return listedSleepers.get(id);
    return summary.terms.kind !== 'private' && (!summary.closing || summary.lasting) ? summary.info : undefined;
  });
  const listedSleepers: ListedSleepers = new ListedSleepers(supervisor.deps.store, (id) => publicList.touch(id));
  const touch = ({ id }: Entry): void => publicList.touch(id);
  list.on('started', touch).on('changed', touch).on('ended', touch);
  return {
    worlds,
    worldEvents,
    publicList,
    listedSleepers,
    directory,
    queue,
    httpTickets,
    onMail: (listener) => void deps.owner.on('mail', listener),
    publish(broadcast) {
      for (const peer of peers.others) peer.tell('notice', broadcast);
    },
  };
}
