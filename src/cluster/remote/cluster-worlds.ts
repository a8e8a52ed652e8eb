import { savedName } from '../../game/schema/schema.js';
import type { Payload } from '../../game/schema/values.js';
import { unknownWorld } from '../../lobby/errors.js';
import type { Lineup, QueueRequest } from '../../lobby/matchmaking/queue.js';
import { changeSavedHere } from '../../lobby/seats/change-saved.js';
import type { Ticket } from '../../lobby/sessions/session.js';
import type { Directory } from '../../lobby/worlds/directory.js';
import { endedAgain, revive } from '../../lobby/worlds/resume.js';
import type { QuickPlay, WorldEntry, Worlds } from '../../lobby/worlds/worlds.js';
import { newInvite } from '../../store/mail/addresses.js';
import type { Store } from '../../store/store.js';
import type { Supervisor } from '../../supervisor/supervisor.js';
import type { Match, QueueProgress } from '../../wire/messages/lobby.js';
import type { GameFacts } from '../../world/engine/loaded-game.js';
import type { Peers } from '../bus/peers.js';
import { withRetries } from '../bus/retry.js';
import { moved, unlessEnded } from '../errors.js';
import { matchmakerAmong } from '../matchmaking/matchmaker.js';
import type { Placement } from '../matchmaking/placement.js';
import type { RemoteQueue } from '../matchmaking/remote-queue.js';
import type { Questions } from '../messages.js';
import { ListedEntry } from './listed-entry.js';
import type { RemoteSeatings } from './remote-seatings.js';
import type { Entry, WorldList } from './world-list.js';

interface ClusterWorldsDeps {
  readonly peers: Peers;
  readonly list: WorldList;
  readonly placement: Placement;
  readonly seatings: RemoteSeatings;
  readonly queue: RemoteQueue;
  readonly store: Store;
  readonly supervisor: Supervisor;
  readonly directory: Directory;
}

/** The worlds of every node. A session reaches this node's own in the same way as any other, so that they can move. */
export class ClusterWorlds implements Worlds {
  readonly httpTickets: Worlds['httpTickets'] = {
    add: (request) => this.askMatchmaker('addPolled', request),
    poll: (account) => this.askMatchmaker('poll', account),
    remove: (account) => this.askMatchmaker('removePolled', account),
  };
  /** The worlds that are being started for an account through this node. They count towards its limits already. */
  private readonly starting = new Set<WorldEntry['config']>();

  constructor(private readonly deps: ClusterWorldsDeps) {}

  get overload(): string | undefined {
    return this.deps.placement.overload;
  }

  all(among?: readonly number[]): WorldEntry[] {
    const { list } = this.deps;
    return list.running(among?.flatMap((id) => list.get(id) ?? [])).map((listed) => this.entryOf(listed));
  }

  async find(world: number | string): Promise<WorldEntry | undefined> {
    const listed = await this.deps.list.find(world);
    return listed && !listed.summary.closing ? this.entryOf(listed) : undefined;
  }

  knowing(account: number): WorldEntry[] {
    return this.deps.list.knowing(account).map((listed) => this.entryOf(listed));
  }

  private unlisted(owner: number | undefined): WorldEntry['config'][] {
    const isWanted = (config: WorldEntry['config']): boolean => owner === undefined || config.owner === owner;
    return [...this.starting].filter((config) => isWanted(config) && !this.deps.list.get(config.invite));
  }

  countOwned(owner?: number): number {
    return this.deps.list.index.countOwned(owner) + this.unlisted(owner).length;
  }

  countPrivate(owner: number): number {
    const starting = this.unlisted(owner).filter(({ kind }) => kind === 'private');
    return this.deps.list.index.countPrivate(owner) + starting.length;
  }

  oldestDeserted(owner?: number): WorldEntry | undefined {
    const listed = this.deps.list.index.oldestDeserted(owner);
    return listed && this.entryOf(listed);
  }

  wake(id: number, game: string): Promise<void> {
    const { peers, placement, list } = this.deps;
    const ask = async (): Promise<void> =>
      list.get(id) ? undefined : (placement.forWaking(game)?.ask('wake', id) ?? Promise.reject(moved()));
    return withRetries(peers, ask);
  }

  tellOfMail(id: number): boolean {
    const { owner, fence = 0 } = this.deps.list.get(id) ?? {};
    if (!owner || owner === this.deps.peers.self) return false;
    owner.tell('mail', id, fence);
    return true;
  }

  /** The holder's node makes the change in its turn, so that no join there can be reading the data meanwhile. */
  async changeSaved(facts: GameFacts, account: number, changes: Payload): Promise<void> {
    const { store, list, supervisor, directory } = this.deps;
    const { schema } = facts;
    for (let isDone = false; !isDone; ) {
      const { world, turn = 0 } = (await store.query('holderOfSaved', savedName(schema), account)) ?? {};
      isDone =
        world && (await list.find(world))
          ? await list
              .ask(world, 'changeSaved', () => [schema.id, account, changes, turn])
              .catch((error) => unlessEnded(error) ?? false)
          : await changeSavedHere({ supervisor, savedData: directory.savedData }, facts, account, changes, turn);
    }
  }

  async run(owner: number | undefined, { schema }: GameFacts, options: Payload): Promise<WorldEntry> {
    const config = { kind: 'run', owner, maker: owner, invite: newInvite() } as const;
    const start = this.deps.placement.start({ terms: config, game: schema.id, options, expected: [] });
    return this.entryOf(await (owner === undefined ? start : this.counted(config, start)));
  }

  /** A world that runs and has no node is given to one at the next renewal of any lease. */
  async bringBack(id: number): Promise<void> {
    const { store, peers, list } = this.deps;
    await revive(store, id);
    for (const peer of peers.all) peer.tell('look');
    if (!(await list.find(id))) throw endedAgain(id);
    await list.ask(id, 'resume', () => [true], true);
  }

  async play(...[account, { schema }, params, tried, enter]: Parameters<Worlds['play']>): Promise<void> {
    const { world, isNew } = await this.seat(account, schema, params, tried, false);
    await enter(this.entryOf(await this.listingOf(world)), isNew);
  }

  async keepSeat(account: number, { schema }: GameFacts, params: QuickPlay): Promise<Match> {
    const { world } = await this.seat(account, schema, params, [], true);
    return { world, invite: (await this.listingOf(world)).summary.terms.invite };
  }

  /** If the host that was asked has died, another is. A world that the first did start ends when nobody comes. */
  startMatch({ schema }: GameFacts, options: Payload, { accounts: expected, teams }: Lineup): Promise<Match> {
    const { peers, placement } = this.deps;
    return withRetries(peers, async () => {
      const config = { kind: 'play', maker: expected[0], invite: newInvite() } as const;
      const { id } = await placement.start({ terms: config, game: schema.id, options, expected, teams });
      return { world: id, invite: config.invite };
    });
  }

  enqueue(request: QueueRequest, onProgress: (progress: QueueProgress) => void): Promise<Ticket> {
    return this.deps.queue.add(request, onProgress);
  }

  private seat(
    account: number,
    { id: game }: GameFacts['schema'],
    { options, filter, private: isPrivate, size, cannotStart }: QuickPlay,
    tried: readonly string[],
    isOnly: boolean,
  ): Promise<Questions['seat'][1]> {
    const found = this.askMatchmaker(
      'seat',
      account,
      game,
      { options, filter, private: isPrivate, size, cannotStart },
      tried,
      isOnly,
    );
    return isPrivate ? this.counted({ kind: 'private', owner: account, invite: '' }, found) : found;
  }

  private counted<Started>(config: WorldEntry['config'], start: Promise<Started>): Promise<Started> {
    this.starting.add(config);
    return start.finally(() => this.starting.delete(config));
  }

  private async listingOf(id: number): Promise<Entry> {
    const listed = await this.deps.list.find(id);
    if (listed) return listed;
    throw unknownWorld(id);
  }

  private askMatchmaker<Type extends keyof Questions>(
    type: Type,
    ...rest: Questions[Type][0]
  ): Promise<Questions[Type][1]> {
    const { peers } = this.deps;
    return withRetries(peers, () => matchmakerAmong(peers)?.ask(type, ...rest) ?? Promise.reject(moved()));
  }

  private entryOf(listed: Entry): WorldEntry {
    return new ListedEntry(listed, this.deps);
  }
}
