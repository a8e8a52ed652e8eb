import { LobbyError, overloaded } from '../../lobby/errors.js';
import type { Peer } from '../bus/peer.js';
import type { Peers } from '../bus/peers.js';
import { withRetries } from '../bus/retry.js';
import { moved } from '../errors.js';
import type { NewWorld } from '../messages.js';
import type { Entry, WorldList } from '../remote/world-list.js';

/** Loads that differ by less than this are the same but for noise, and the count of worlds decides. */
const LOAD_STEP = 0.1;
const LEAST_WORLD_LOAD = 1e-4;

export const takesWorlds = ({ isUp, status }: Peer): boolean => isUp && status.role !== 'gateway' && !status.isDraining;

/** Chooses nodes for worlds, by how busy each is. */
export class Placement {
  /** The worlds that each node has been asked to start, and has not listed yet. */
  private readonly starting = new Map<NewWorld, Peer>();

  constructor(
    private readonly peers: Peers,
    private readonly list: WorldList,
  ) {}

  /** While every node that takes worlds is overloaded, why the first is. */
  get overload(): string | undefined {
    const hosts = this.peers.all.filter(takesWorlds);
    return hosts.every(({ status }) => status.overload) ? hosts[0]?.status.overload : undefined;
  }

  /** The result chooses a node for one world after another, reckoning each to cost what the cluster's worlds do. */
  round(isAllowed: (peer: Peer) => boolean = () => true): (game: string) => Peer | undefined {
    const hosts = this.peers.all.filter((peer) => takesWorlds(peer) && isAllowed(peer));
    const counts = new Map(hosts.map((host) => [host, this.list.countOn(host)]));
    const count = (peer: Peer | undefined): void => {
      if (peer && counts.has(peer)) counts.set(peer, (counts.get(peer) as number) + 1);
    };
    for (const peer of this.starting.values()) count(peer);
    const [load, worlds] = hosts.reduce(([a, b], { status }) => [a + status.load, b + status.worlds], [0, 0]);
    const perWorld = Math.max(LEAST_WORLD_LOAD, load / (worlds + hosts.length));
    const weightOf = (host: Peer): number => {
      const now = counts.get(host) as number;
      // A host's load is as old as its last renewal, and leaves out the worlds that it has got since.
      const gained = Math.max(0, now - host.status.worlds);
      return Math.floor((host.status.load + gained * perWorld) / LOAD_STEP) * 1e9 + now;
    };
    return (game) => {
      const serving = hosts.filter(({ status }) => Object.hasOwn(status.games, game));
      // A world whose game is served nowhere plays on with the code that was stored.
      const [best] = (serving.length ? serving : hosts).toSorted((a, b) => weightOf(a) - weightOf(b));
      count(best);
      return best;
    };
  }

  /** The node for a world that wakes. */
  forWaking(game: string): Peer | undefined {
    return this.round((peer) => !peer.status.overload)(game) ?? this.round()(game);
  }

  /** Starts a world on the least busy node that serves its game. */
  async start(world: NewWorld): Promise<Entry> {
    const { game, terms } = world;
    const serves = ({ status }: Peer): boolean => Object.hasOwn(status.games, game) && status.role !== 'gateway';
    const ask = async (): Promise<number> => {
      const host = this.round((peer) => serves(peer) && !peer.status.overload)(game);
      const busy = !host && this.peers.all.find((peer) => serves(peer) && takesWorlds(peer))?.status.overload;
      if (busy) throw overloaded(busy);
      if (!host && this.peers.all.some(serves)) throw moved();
      if (!host) throw new LobbyError('unavailable', `No node of the cluster hosts ${game}`);
      this.starting.set(world, host);
      return host.ask('start', world).finally(() => this.starting.delete(world));
    };
    await withRetries(this.peers, ask, true);
    const entry = this.list.get(terms.invite);
    if (entry) return entry;
    throw new LobbyError('finished', 'The world ended at once');
  }
}
