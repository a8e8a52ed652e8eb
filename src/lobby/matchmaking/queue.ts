import { type Clock, every } from '../../base/clock.js';
import type { QueueConfig } from '../../game/schema/schema.js';
import type { Payload } from '../../game/schema/values.js';
import type { Match, QueueProgress } from '../../wire/messages/lobby.js';
import type { GameFacts } from '../../world/engine/loaded-game.js';
import { LobbyError, tooMany } from '../errors.js';
import type { Ticket } from '../sessions/session.js';

import { groupsOf, requirementsOf } from './rating-groups.js';
import { type Entrant, matchesOf } from './teams.js';

const ROUND_MS = 1000;
export const MAX_QUEUED_ACCOUNTS = 10_000;

/** An account that wants a match of a game with these options. */
export interface QueueRequest {
  readonly account: number;
  /** For a party, the mean of its members'. */
  readonly rating: number;
  /** The rest of the party that the account leads. */
  readonly companions?: readonly number[];
  readonly game: string;
  readonly options: Payload;
  /** How long it has waited in another node's queue, or on an earlier connection. */
  readonly waitedMs?: number;
}

/** The accounts that the queue has matched. */
export interface Lineup {
  readonly accounts: readonly number[];
  readonly teams?: ReadonlyMap<number, number>;
}

interface Entry extends Entrant {
  /** The one who asked comes first. */
  readonly accounts: readonly number[];
  readonly ticket: Ticket;
  tell(): void;
  settle(outcome: Promise<Match>): void;
}

/** Those who wait for one game with the same options. */
interface Line {
  readonly key: string;
  readonly game: string;
  readonly options: Payload;
  config: QueueConfig;
  readonly entries: Set<Entry>;
  /** How many accounts those are. */
  players: number;
}

interface QueueDeps {
  readonly clock: Clock;
  factsOf(game: string): GameFacts | undefined;
  /** Starts a world that keeps seats for these accounts. */
  startMatch(facts: GameFacts, options: Payload, lineup: Lineup): Promise<Match>;
}

/** The same for all who can be matched with each other. */
export const lineOf = ({ game, options }: Pick<QueueRequest, 'game' | 'options'>): string =>
  JSON.stringify([game, options]);

const noQueue = (game: string): LobbyError => new LobbyError('no-queue', `The game ${game} has no queue`);

/** Forms matches of those who wait. An account has one place in it, which a newer one replaces. */
export class MatchQueue {
  private readonly lines = new Map<string, Line>();
  private readonly byAccount = new Map<number, Entry>();
  private stopRounds: (() => void) | undefined;

  constructor(private readonly deps: QueueDeps) {}

  ticketOf(account: number): Ticket | undefined {
    return this.byAccount.get(account)?.ticket;
  }

  add(
    { account, rating, companions = [], game, options, waitedMs = 0 }: QueueRequest,
    onProgress: (progress: QueueProgress) => void,
  ): Ticket {
    const { clock } = this.deps;
    const config = this.deps.factsOf(game)?.schema.queue;
    if (!config) throw noQueue(game);
    const accounts = [account, ...companions];
    const largest = Math.max(...(config.teams ?? [config.size]));
    if (accounts.length > largest)
      throw new LobbyError(
        'party-too-large',
        `A ${config.teams ? 'team' : 'match'} of ${game} has ${largest}, and your party has ${accounts.length}`,
      );
    for (const each of accounts)
      this.ticketOf(each)?.cancel(new LobbyError('replaced', 'Your place in the queue was taken by a newer one'));
    if (this.byAccount.size >= MAX_QUEUED_ACCOUNTS) throw tooMany('players are in the queue', MAX_QUEUED_ACCOUNTS);
    const key = lineOf({ game, options });
    const line = this.lines.get(key) ?? { key, game, options, config, entries: new Set(), players: 0 };
    let resolve: (outcome: Promise<Match>) => void;
    const entry: Entry = {
      accounts,
      size: accounts.length,
      rating,
      since: clock.now() - waitedMs,
      ticket: {
        matched: new Promise((settle) => {
          resolve = settle;
        }),
        progress: () => this.progressOf(entry, line),
        companions,
        cancel: (why = new LobbyError('cancelled', 'You left the queue')) => {
          if (line.entries.has(entry)) entry.settle(Promise.reject(why));
        },
      },
      tell: () => onProgress(entry.ticket.progress()),
      settle: (outcome) => {
        this.remove(entry, line);
        resolve(outcome);
      },
    };
    // A ticket may be cancelled before its holder has had the chance to listen.
    entry.ticket.matched.catch(() => {});
    this.lines.set(key, line);
    for (const each of accounts) this.byAccount.set(each, entry);
    line.entries.add(entry);
    line.players += entry.size;
    this.stopRounds ??= every(clock, ROUND_MS, () => this.round());
    entry.tell();
    this.formMatches(line);
    return entry.ticket;
  }

  /** Forgets all who wait without a word, since their connections are about to close. */
  stop(): void {
    for (const line of this.lines.values()) for (const entry of line.entries) this.remove(entry, line);
  }

  private progressOf({ since, rating }: Entry, { config, players }: Line): QueueProgress {
    const waitedMs = Math.round(this.deps.clock.now() - since);
    return { waiting: players, waitedMs, rating: Math.round(rating), ...requirementsOf(config, waitedMs) };
  }

  private remove(entry: Entry, line: Line): void {
    line.entries.delete(entry);
    line.players -= entry.size;
    for (const account of entry.accounts) this.byAccount.delete(account);
    if (!line.entries.size) this.lines.delete(line.key);
    if (this.lines.size) return;
    this.stopRounds?.();
    this.stopRounds = undefined;
  }

  private round(): void {
    for (const line of this.lines.values()) this.formMatches(line);
    for (const { entries } of this.lines.values()) for (const entry of entries) entry.tell();
  }

  private formMatches(line: Line): void {
    const { clock, factsOf, startMatch } = this.deps;
    // A reload may have changed the game's queue, or taken it away.
    const facts = factsOf(line.game);
    if (!facts?.schema.queue) {
      for (const { ticket } of line.entries) ticket.cancel(noQueue(line.game));
      return;
    }
    line.config = facts.schema.queue;
    const { config } = line;
    const entries = [...line.entries];
    const isPlain = !config.teams && line.players === entries.length;
    for (const teams of isPlain
      ? groupsOf(entries, config, clock.now()).map((group) => [group])
      : matchesOf(entries, config, clock.now())) {
      const places = new Map(
        teams.flatMap((team, place) =>
          team.flatMap(({ accounts }) => accounts.map((account) => [account, place] as const)),
        ),
      );
      const match = startMatch(facts, line.options, {
        accounts: [...places.keys()],
        teams: config.teams ? places : new Map(),
      });
      for (const entry of teams.flat()) entry.settle(match);
    }
  }
}
