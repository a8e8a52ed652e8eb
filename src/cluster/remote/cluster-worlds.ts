import type { Payload } from '../../game/schema/values.js';
import { unknownWorld } from '../../lobby/errors.js';
import type { QueueWish } from '../../lobby/matchmaking/queue.js';
import { demandPlayable } from '../../lobby/seats/enter.js';
import type { Ticket } from '../../lobby/sessions/session.js';
import { newInvite } from '../../lobby/worlds/directory.js';
import type { Place, PlayWishes, Worlds } from '../../lobby/worlds/worlds.js';
import type { Match, QueueProgress } from '../../wire/messages/lobby.js';
import type { GameFacts } from '../../world/engine/loaded-game.js';
import type { Peers } from '../bus/peers.js';
import { insist } from '../bus/retry.js';
import { moved, unlessEnded } from '../errors.js';
import { matchmakerAmong } from '../matchmaking/matchmaker.js';
import type { Placement } from '../matchmaking/placement.js';
import type { FarQueue } from '../matchmaking/remote-queue.js';
import type { Questions } from '../messages.js';
import type { FarSeatings } from './remote-seatings.js';
import type { Entry, WorldList } from './world-list.js';

interface ClusterWorldsParts {
  readonly peers: Peers;
  readonly list: WorldList;
  readonly placement: Placement;
  readonly seatings: FarSeatings;
  readonly queue: FarQueue;
}

/** The worlds of every node. A session reaches this node's own in the same way as any other, so that they can move. */
export class ClusterWorlds implements Worlds {
  readonly polled: Worlds['polled'] = {
    add: (wish) => this.askMatchmaker('addPolled', wish),
    poll: (account) => this.askMatchmaker('poll', account),
    remove: (account) => this.askMatchmaker('removePolled', account),
  };
  /** The worlds that are being started for an account through this node. They count towards its limits already. */
  private readonly starting = new Set<Place['terms']>();

  constructor(private readonly parts: ClusterWorldsParts) {}

  all(): Place[] {
    return this.parts.list.running().map((entry) => this.placeOf(entry));
  }

  async find(world: number | string): Promise<Place | undefined> {
    const entry = await this.parts.list.find(world);
    return entry && !entry.summary.closing ? this.placeOf(entry) : undefined;
  }

  ownedBy(account: number): Place['terms'][] {
    const { list } = this.parts;
    const listed = list.running(({ summary }) => summary.terms.owner === account);
    const starting = [...this.starting].filter(({ owner, invite }) => owner === account && !list.get(invite));
    return [...listed.map(({ summary }) => summary.terms), ...starting];
  }

  async run(owner: number, { schema }: GameFacts, options: Payload): Promise<Place> {
    const terms = { kind: 'run', owner, invite: newInvite() } as const;
    const start = this.parts.placement.start({ terms, game: schema.id, options, expected: [] });
    return this.placeOf(await this.counted(terms, start));
  }

  async play(...[account, { schema }, wishes, tried, enter]: Parameters<Worlds['play']>): Promise<void> {
    const { world, isNew } = await this.seat(account, schema, wishes, tried, false);
    await enter(this.placeOf(await this.entryOf(world)), isNew);
  }

  async keepSeat(account: number, { schema }: GameFacts, wishes: PlayWishes): Promise<Match> {
    const { world } = await this.seat(account, schema, wishes, [], true);
    return { world, invite: (await this.entryOf(world)).summary.terms.invite };
  }

  /** If the host that was asked has died, another is. A world that the first did start ends when nobody comes. */
  startMatch({ schema }: GameFacts, options: Payload, expected: number[]): Promise<Match> {
    const { peers, placement } = this.parts;
    return insist(peers, async () => {
      const terms = { kind: 'play', invite: newInvite() } as const;
      const { id } = await placement.start({ terms, game: schema.id, options, expected });
      return { world: id, invite: terms.invite };
    });
  }

  enqueue(wish: QueueWish, onProgress: (progress: QueueProgress) => void): Promise<Ticket> {
    return this.parts.queue.add(wish, onProgress);
  }

  private seat(
    account: number,
    { id: game }: GameFacts['schema'],
    { options, filter, private: isPrivate }: PlayWishes,
    tried: readonly string[],
    isOnly: boolean,
  ): Promise<Questions['seat'][1]> {
    const found = this.askMatchmaker('seat', account, game, { options, filter, private: isPrivate }, tried, isOnly);
    return isPrivate ? this.counted({ kind: 'private', owner: account, invite: '' }, found) : found;
  }

  private counted<Started>(terms: Place['terms'], start: Promise<Started>): Promise<Started> {
    this.starting.add(terms);
    return start.finally(() => this.starting.delete(terms));
  }

  private async entryOf(id: number): Promise<Entry> {
    const entry = await this.parts.list.find(id);
    if (entry) return entry;
    throw unknownWorld(id);
  }

  private askMatchmaker<Type extends keyof Questions>(
    type: Type,
    ...rest: Questions[Type][0]
  ): Promise<Questions[Type][1]> {
    const { peers } = this.parts;
    return insist(peers, () => matchmakerAmong(peers)?.ask(type, ...rest) ?? Promise.reject(moved()));
  }

  private placeOf(entry: Entry): Place {
    const { list, seatings } = this.parts;
    const { id, summary, accounts } = entry;
    return {
      terms: summary.terms,
      game: summary.info.game,
      node: entry.owner?.status.name,
      describe: () => entry.summary.info,
      seats: (account) => accounts.get(account) === 'seated',
      knows: (account) => accounts.has(account),
      async enter(session, person, { spectate, resume, request }) {
        demandPlayable(session, entry.summary);
        await seatings.of(entry).enter(session, person, { spectate, resume, request });
      },
      kill: () => list.ask(id, 'kill', () => []).catch(unlessEnded),
      ask: (type, request) => list.ask(id, 'request', () => [type, request], true) as Promise<never>,
    };
  }
}
