import type { Schema } from '../../game/schema/schema.js';
import { optionFilterOf } from '../../lobby/matchmaking/option-filter.js';
import { type Candidate, chooseWorld, requireMayStart } from '../../lobby/matchmaking/quick-play.js';
import type { QuickPlay } from '../../lobby/worlds/worlds.js';
import { newInvite } from '../../store/mail/addresses.js';
import type { GameFacts } from '../../world/engine/loaded-game.js';
import type { Peer } from '../bus/peer.js';
import type { Peers } from '../bus/peers.js';
import { unlessEnded } from '../errors.js';
import type { Questions } from '../messages.js';
import type { Entry, WorldList } from '../remote/world-list.js';
import type { Placement } from './placement.js';

/**
 * The node that all ask for quick play and the queue: the oldest in reach of those with the most games, so that a game
 * can be played as soon as a deploy has brought it to one. While nodes disagree, a game may get more worlds than it
 * needs. No seat is at stake, since owners give those out.
 */
export function matchmakerAmong({ all }: Peers): Peer | undefined {
  const gamesOf = ({ status }: Peer): number => Object.keys(status.games).length;
  const reachable = all.filter(({ isUp }) => isUp).sort((a, b) => gamesOf(b) - gamesOf(a));
  return reachable.find(({ status }) => !status.isDraining) ?? reachable[0];
}

interface Starting {
  readonly game: string;
  readonly options: Candidate['options'];
  readonly entry: Promise<Entry>;
}

interface Offer extends Candidate {
  readonly invite: string;
  readonly entry: Entry | Promise<Entry>;
}

/** Chooses worlds for quick play. It counts the seats that it has promised, so a rush starts no more than it needs. */
export class Matchmaker {
  /** Both by invite. */
  private readonly starting = new Map<string, Starting>();
  private readonly promised = new Map<string, number[]>();

  constructor(
    peers: Peers,
    private readonly list: WorldList,
    private readonly placement: Placement,
    private readonly factsOf: (game: string) => GameFacts,
  ) {
    peers.onQuestion('seat', async (_peer, account, game, params, tried, isOnly) => {
      const found = await this.seat(account, game, params, tried);
      if (isOnly) this.stopExpecting(account, found.world);
      return found;
    });
  }

  private async seat(
    account: number,
    game: string,
    params: QuickPlay,
    tried: readonly string[],
  ): Promise<Questions['seat'][1]> {
    const { schema } = this.factsOf(game);
    const { fits, forNewWorld: options } = optionFilterOf(schema, params.options, params.filter);
    if (params.private) {
      requireMayStart(params);
      const terms = { kind: 'private', owner: account, maker: account, invite: newInvite() } as const;
      return { world: (await this.placement.start({ terms, game, options, expected: [account] })).id, isNew: true };
    }
    const offers = this.offers(schema, account, fits, tried, params.size);
    const found = chooseWorld(
      offers,
      (params.size ?? 1) > 1 ? { ...schema.seats, overflow: 'refuse' } : schema.seats,
      fits,
      account,
    );
    if (!found) requireMayStart(params);
    const { invite, entry: starting } = found ?? this.start(game, options, account);
    this.promised.set(invite, [...(this.promised.get(invite) ?? []), account]);
    try {
      const entry = await starting;
      if (!found) return { world: entry.id, isNew: true };
      await this.list.ask(entry.id, 'expect', () => [account]);
      const isToWait = !found.hasFreeSeat && !found.knows(account);
      if (isToWait || entry.accounts.has(account)) return { world: entry.id, isNew: false };
    } catch (error) {
      unlessEnded(error);
    } finally {
      const others = this.promised.get(invite)?.filter((other) => other !== account) ?? [];
      if (others.length) this.promised.set(invite, others);
      else this.promised.delete(invite);
    }
    return this.seat(account, game, params, [...tried, invite]);
  }

  private offers(
    { id: game, seats: { max, overflow } }: Schema,
    account: number,
    fits: (options: Offer['options']) => boolean,
    tried: readonly string[],
    size = 1,
  ): Offer[] {
    const offerOf = (invite: string, entry: Offer['entry'], options: Offer['options'], isOpen: boolean): Offer => {
      const accounts = entry instanceof Promise ? new Map() : entry.accounts;
      const promised = (this.promised.get(invite) ?? []).filter((other) => !accounts.has(other));
      const hasFreeSeat = isOpen && accounts.size + promised.length + size <= max;
      const knows = (other: number): boolean => accounts.has(other) || promised.includes(other);
      return { invite, entry, options, isOpen, hasFreeSeat, knows };
    };
    const listedOffer = (entry: Entry): Offer => {
      const { terms, info } = entry.summary;
      return offerOf(terms.invite, entry, info.options, info.open);
    };
    const mayEnter = ({ owner, accounts, summary }: Entry): boolean =>
      !tried.includes(summary.terms.invite) &&
      (accounts.has(account) || (!!owner && !owner.status.overload && !summary.overloaded));
    const hasFreeSeat = (entry: Entry): boolean => listedOffer(entry).hasFreeSeat;
    const promisedTo: Entry[] = [];
    for (const [invite, accounts] of this.promised) {
      const entry = accounts.includes(account) && this.list.get(invite);
      if (entry) promisedTo.push(entry);
    }
    const search = { game, account, mayWait: overflow === 'spectate' && size === 1, fits, mayEnter, hasFreeSeat };
    const starting = [...this.starting].filter(
      ([invite, world]) => world.game === game && !this.list.get(invite) && !tried.includes(invite),
    );
    return [
      ...this.list.index.candidates(search, promisedTo).map(listedOffer),
      ...starting.map(([invite, { entry, options }]) => offerOf(invite, entry, options, true)),
    ];
  }

  private start(game: string, options: Offer['options'], account: number): Pick<Offer, 'invite' | 'entry'> {
    const invite = newInvite();
    const entry = this.placement
      .start({ terms: { kind: 'play', maker: account, invite }, game, options, expected: [account] })
      .finally(() => this.starting.delete(invite));
    this.starting.set(invite, { game, options, entry });
    return { invite, entry };
  }

  private stopExpecting(account: number, except: number): void {
    for (const { id, fence, owner, accounts } of this.list.knowing(account))
      if (id !== except && accounts.get(account) === 'expected') owner?.tell('stopExpecting', id, fence, account);
  }
}
