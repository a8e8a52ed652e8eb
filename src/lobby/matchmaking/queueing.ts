import type { Store } from '../../store/store.js';
import type { Match, QueueProgress, Resume } from '../../wire/messages/lobby.js';
import { accountOf, type Caller } from '../accounts/caller.js';
import { notAuthenticated } from '../errors.js';
import type { Games } from '../games.js';
import type { WorldFinder } from '../lasting/world-finder.js';
import type { WorldQuota } from '../lasting/world-quota.js';
import { LimitError } from '../limits/limits.js';
import { cancelUnlessFor, type Parties } from '../parties.js';
import type { RequirePermit } from '../permissions.js';
import { requirePlayable } from '../seats/enter.js';
import { Session, type Ticket } from '../sessions/session.js';
import { matchIn, worldToResume } from '../worlds/held-seats.js';
import type { JoinLimits } from '../worlds/join-limits.js';
import type { Worlds } from '../worlds/worlds.js';
import type { TicketStatus } from './http-tickets.js';
import { checkOptions } from './option-filter.js';
import type { QueueRequest } from './queue.js';
import type { QueuePlaces } from './queue-places.js';

interface QueueingDeps {
  readonly games: Games;
  readonly worlds: Worlds;
  readonly finder: WorldFinder;
  readonly parties: Parties;
  readonly quota: WorldQuota;
  readonly joinLimits: JoinLimits;
  readonly queuePlaces: QueuePlaces;
  readonly requirePermit: RequirePermit;
  readonly store: Store;
}

/** The commands of the queue, with the rights and limits on each. */
export class Queueing {
  constructor(private readonly deps: QueueingDeps) {}

  /** The match that `resume` leads back to, in place of a new wait. */
  async matchToResume(
    caller: Caller,
    game: string,
    wanted: { options?: object; resume?: Resume },
  ): Promise<Match | undefined> {
    const { schema } = this.deps.games.require(game);
    const params = { ...wanted, private: false };
    const entry = schema.queue && (await worldToResume(this.deps, accountOf(caller).id, schema, params));
    return entry && matchIn(entry);
  }

  /** Puts a session in a game's queue. Its ticket goes when the session does, and its place is held if it drops. */
  async enqueue(
    session: Session,
    game: string,
    options: unknown,
    onProgress: (progress: QueueProgress) => void = () => {},
  ): Promise<Ticket> {
    const { queuePlaces, worlds } = this.deps;
    const request = await this.queueRequest(session, game, options);
    const ticket = await queuePlaces.take(request, (placed) => {
      if (session.account?.id !== request.account) throw notAuthenticated();
      return worlds.enqueue(placed, onProgress);
    });
    session.waitWith(ticket);
    // A change from now on cancels the ticket, and this finds one that came while it was being taken.
    if (session.party !== undefined || request.companions)
      cancelUnlessFor(ticket, await this.deps.parties.ledBy(session));
    return ticket;
  }

  /** Also gives up a place that is held from an earlier connection. */
  unqueue({ ticket, account }: Session): void {
    if (ticket) ticket.cancel();
    else if (account) this.deps.queuePlaces.giveUp(account.id);
  }

  /** Like `enqueue`, for a caller with no session, who then asks after their ticket. */
  async addTicket(caller: Caller, game: string, options: unknown): Promise<TicketStatus> {
    return this.deps.worlds.httpTickets.add(await this.queueRequest(caller, game, options));
  }

  async pollTicket(caller: Caller): Promise<TicketStatus> {
    return this.deps.worlds.httpTickets.poll(accountOf(caller).id);
  }

  async removeTicket(caller: Caller): Promise<void> {
    await this.deps.worlds.httpTickets.remove(accountOf(caller).id);
  }

  private async queueRequest(caller: Caller, game: string, options: unknown): Promise<QueueRequest> {
    const { id: account } = accountOf(caller);
    const facts = this.deps.games.require(game);
    const checked = checkOptions(facts.schema, options);
    if (caller instanceof Session) requirePlayable(caller, facts);
    this.deps.requirePermit(caller, { action: 'play', game });
    this.deps.joinLimits.newcomer(caller);
    const { parties, quota, store } = this.deps;
    const party = caller instanceof Session && caller.party === undefined ? undefined : await parties.ledBy(caller);
    const accounts = party?.members.map(({ id }) => id) ?? [account];
    const refusal = facts.schema.lasting && !caller.account?.admin && (await quota.refusal(account, caller.from));
    if (refusal) throw new LimitError(refusal);
    const ratings = await Promise.all(accounts.map((each) => store.query('rating', game, each)));
    if (caller.account?.id !== account) throw notAuthenticated();
    const rating = ratings.reduce((sum, each) => sum + each) / ratings.length;
    return { account, rating, companions: party && accounts.slice(1), game, options: checked };
  }
}
