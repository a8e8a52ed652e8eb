import type { Log } from '../base/log.js';
import type { Store } from '../store/store.js';
import type { Failure, Match, MyWorld, PartyInfo, SeatInfo, WorldInfo } from '../wire/messages/lobby.js';
import type { GameFacts } from '../world/engine/loaded-game.js';
import type { Person } from '../world/engine/step.js';
import { accountOf, type Caller } from './accounts/caller.js';
import { adminOf, audit } from './admin/audit-log.js';
import { denied, joinRefused, LobbyError, notInAWorld, unknownWorld } from './errors.js';
import type { Games } from './games.js';
import type { Transfers } from './lasting/transfers.js';
import { mayHaveSlept } from './lasting/waking-entry.js';
import { keyOf, type WorldChooser } from './lasting/world-chooser.js';
import type { WorldFinder } from './lasting/world-finder.js';
import type { WorldQuota } from './lasting/world-quota.js';
import { checkOptions } from './matchmaking/option-filter.js';
import { requireMayStart } from './matchmaking/quick-play.js';
import type { Parties } from './parties.js';
import type { RequirePermit } from './permissions.js';
import { enter, entryRefused, requirePlayable } from './seats/enter.js';
import { LEFT } from './seats/reasons.js';
import { personIn, type Session, worldOf } from './sessions/session.js';
import type { Directory } from './worlds/directory.js';
import { matchIn, worldsWithSeat, worldToResume } from './worlds/held-seats.js';
import type { JoinLimits } from './worlds/join-limits.js';
import { controls, killable, mayKill } from './worlds/kill-rights.js';
import type { JoinParams, PlayParams, QuickPlay, WorldEntry, Worlds } from './worlds/worlds.js';

interface LobbyDeps {
  readonly games: Games;
  readonly worlds: Worlds;
  /** For practice worlds, which stay on this server. */
  readonly directory: Directory;
  readonly joinLimits: JoinLimits;
  readonly finder: WorldFinder;
  readonly chooser: WorldChooser;
  readonly quota: WorldQuota;
  readonly transfers: Transfers;
  readonly parties: Parties;
  readonly requirePermit: RequirePermit;
  readonly store: Store;
  readonly log: Log;
  /** Whether all who may run a game may kill any of its worlds. */
  readonly openKill: boolean;
}

const NOBODY: Person = { account: 0, name: 'Guest', guest: true };
const INVITE = /^[0-9a-f]{24}$/;
/** The codes with which a seat that was there a moment ago turns out not to be. */
const GONE_MEANWHILE = ['seat-lost', 'unknown-invite', 'unknown-world', 'world-full', 'join-refused'];
const NO_LONGER_THERE = ['seat-lost', 'unknown-invite', 'unknown-world'];
/** How long a list of seats waits for a player who is between two worlds. */
const SEATS_PATIENCE_MS = 10_000;
const LEFT_UNSTORED = 'You have left, but a crash would bring the seat back: the server cannot write to its disk';

/**
 * The commands that find, start, enter, leave and end worlds, with the rights and limits on each. Gateways translate
 * their wires onto it, one command of a session at a time.
 */
export class Lobby {
  constructor(private readonly deps: LobbyDeps) {}

  /** A world by its id or its invite code. A private world's id is as unknown as any, unless `mayKnow` says otherwise. */
  async find(
    world: number | string,
    mayKnow: (entry: WorldEntry) => boolean = () => false,
    account?: number,
  ): Promise<WorldEntry> {
    if (typeof world === 'number') {
      const entry = await this.deps.finder.find(world, account);
      if (entry && (entry.config.kind !== 'private' || mayKnow(entry))) return entry;
      throw unknownWorld(world);
    }
    const invite = world.trim().toLowerCase();
    const entry = INVITE.test(invite) && (await this.deps.finder.find(invite, account));
    if (entry) return entry;
    throw new LobbyError('unknown-invite', 'The invite is wrong, or its world has ended');
  }

  async worldInfo(world: number | string): Promise<WorldInfo> {
    return (await this.find(world)).describe();
  }

  async run(caller: Caller, game: string, options?: unknown): Promise<WorldInfo & { invite: string }> {
    const { account } = caller;
    const facts = this.deps.games.require(game);
    if (!account || account.guest) throw denied();
    this.deps.requirePermit(caller, { action: 'run', game });
    if ((facts.schema.entry ?? 'open') !== 'open' && !account.admin) throw entryRefused(facts.schema);
    const checked = checkOptions(facts.schema, options);
    if (facts.schema.lasting) requireMayStart({ cannotStart: await this.quotaRefusal(caller) });
    this.deps.joinLimits.world(caller);
    const entry = await this.deps.worlds.run(account.id, facts, checked);
    return { ...entry.describe(), invite: entry.config.invite };
  }

  /** Of the worlds with these ids, or of all. */
  killable(caller: Caller, among?: readonly number[]): number[] {
    const { worlds, openKill, requirePermit } = this.deps;
    return killable(caller, worlds.all(among), openKill, requirePermit);
  }

  async kill(caller: Caller, id: number): Promise<void> {
    const entry = await this.find(id, (found) => controls(caller, found));
    if (!mayKill(caller, entry, this.deps.openKill)) throw denied();
    this.deps.requirePermit(caller, { action: 'kill', game: entry.game });
    await entry.kill();
    if (caller.account?.admin) audit(this.deps.log, adminOf(caller), `killed world ${id}`);
  }

  /** `world` is an id or an invite code. The id of a private world does only for who has a seat in it. */
  async join(session: Session, world: number | string, params: JoinParams = {}): Promise<void> {
    const person = personIn(session);
    if (typeof world === 'string' && /^\d{1,10}$/.test(world))
      throw new LobbyError(
        'bad-request',
        `"${world}" is no invite. If it is a world's id, give it to join as a number`,
      );
    try {
      await this.joinWorld(
        session,
        await this.find(world, (found) => found.seats(person.account), person.account),
        params,
      );
    } catch (error) {
      const mayHaveMoved =
        params.resume && typeof world === 'string' && NO_LONGER_THERE.includes((error as LobbyError).code);
      if (!mayHaveMoved || !(await this.deps.transfers.takeSeat(session, world, params))) throw error;
    }
  }

  private async joinWorld(session: Session, entry: WorldEntry, params: JoinParams): Promise<void> {
    const { game } = entry;
    const { id: account } = accountOf(session);
    if (params.game && params.game !== game) throw joinRefused(`World ${entry.describe().id} is a world of ${game}`);
    this.deps.requirePermit(session, { action: params.spectate ? 'spectate' : 'play', game });
    if (params.spectate || !(params.resume || entry.knows(account))) this.deps.joinLimits.newcomer(session, entry);
    const goesAlone =
      session.party === undefined || params.alone || params.spectate || (params.resume && !entry.knows(account));
    await this.enter(session, entry, params, goesAlone ? undefined : await this.deps.parties.ledBy(session));
  }

  /** A leader who takes a new seat brings their party. One who goes back to their own does not. */
  private async enter(
    session: Session,
    entry: WorldEntry,
    params: JoinParams,
    party: PartyInfo | undefined,
  ): Promise<void> {
    const person = personIn(session);
    if (!party || entry.seats(person.account)) return entry.enter(session, person, params);
    const facts = this.deps.games.find(entry.game);
    if (facts) requirePlayable(session, facts);
    this.deps.parties.requirePermits(session, party, entry.game);
    const people = party.members.map(({ id: account, name, guest }) => ({ account, name, guest, party: party.id }));
    await entry.seatParty(people, params.request);
    await this.deps.parties.moved(party, { ...matchIn(entry), game: entry.game });
    await entry.enter(session, person, { ...params, resume: true });
  }

  /** For a member of a party: takes the seat that is held for them in a world, if one is. */
  async takeHeldSeat(session: Session, invite: string): Promise<void> {
    const { id } = accountOf(session);
    const entry = await this.deps.worlds.find(invite);
    await entry?.refresh();
    if (!entry?.holds(id)) return;
    this.deps.requirePermit(session, { action: 'play', game: entry.game });
    await entry.enter(session, personIn(session), { resume: true, yields: true });
  }

  /** The worlds in which the caller has a seat. Those that wait for them come first, and those that sleep last. */
  async seats(caller: Caller): Promise<SeatInfo[]> {
    const { worlds, transfers } = this.deps;
    if (!caller.account) return [];
    const { id } = caller.account;
    // While the store is down, the seats of the worlds that are awake can still be taken.
    const [transfer, kept] = await Promise.all([
      transfers.last(id, undefined, SEATS_PATIENCE_MS).catch(() => undefined),
      this.myWorlds(caller).catch(() => []),
    ]);
    // It may have gone to sleep or ended since, and then has no seat that the store does not know of.
    if (transfer)
      await worlds
        .all([transfer.world])
        .at(0)
        ?.refresh()
        .catch(() => {});
    const awake = worldsWithSeat(worlds, id).map((entry) => ({ ...matchIn(entry), game: entry.game }));
    const sleeping = kept.filter(({ world }) => !awake.some((seat) => seat.world === world));
    return [...awake, ...sleeping.map(({ world, invite, game }) => ({ world, invite, game }))];
  }

  /** The caller's kept seats, the last to change first. It wakes no world. */
  async myWorlds({ account }: Caller): Promise<MyWorld[]> {
    const seats = account ? await this.deps.store.query('keptSeats', account.id) : [];
    return seats.map(({ key, changed_at, note_data, ...seat }) => ({
      ...seat,
      ...(key !== null && { key }),
      ...(note_data !== null && { data: JSON.parse(note_data) }),
      changedAt: changed_at,
    }));
  }

  /** Settles once all that the player's world has done in this epoch is stored. */
  async stored({ seat }: Session, world: number, epoch: number): Promise<void> {
    const entry = seat?.player && worldOf(seat).id === world && (await this.deps.worlds.find(world));
    if (!entry) throw notInAWorld();
    await entry.ask('flush', { epoch });
  }

  async hasKey(game: string, key: string): Promise<boolean> {
    return !!(await this.deps.finder.find({ game, key: keyOf(key) }));
  }

  /** Takes the seat that `params.resume` leads back to, and returns whether there was one. */
  private async resume(session: Session, facts: GameFacts, params: PlayParams): Promise<boolean> {
    const { id } = accountOf(session);
    const wanted = { ...params, private: params.private || undefined };
    if (INVITE.test(String(params.resume)))
      await this.deps.transfers.last(id, String(params.resume), SEATS_PATIENCE_MS).catch(() => {});
    const entry = await worldToResume(this.deps, id, facts.schema, wanted);
    if (!entry) return false;
    return this.join(session, entry.config.invite, {
      request: params.request,
      alone: params.alone,
      resume: entry.knows(id),
      game: entry.game,
    }).then(
      () => true,
      (error: LobbyError) => (GONE_MEANWHILE.includes(error.code) ? false : Promise.reject(error)),
    );
  }

  /** Joins the world with a key, or one of the game that has the options wished for. It starts one if there is none to join. */
  async play(session: Session, game: string, params: PlayParams = {}, tried: readonly string[] = []): Promise<void> {
    const { id: account } = accountOf(session);
    const facts = this.deps.games.require(game);
    requirePlayable(session, facts);
    if (params.resume && params.key === undefined && !tried.length && (await this.resume(session, facts, params)))
      return;
    const party = session.party === undefined || params.alone ? undefined : await this.deps.parties.ledBy(session);
    const found = await this.prepare(session, facts, params, party?.members.length);
    if ('enter' in found) return this.joinWorld(session, found, { request: params.request, alone: params.alone });
    await this.deps.worlds.play(account, facts, found, tried, (entry, isNew) =>
      this.enter(session, entry, { request: params.request }, party).catch((error: LobbyError) => {
        // The game may have closed the seats while the join was on its way. Any other refusal would come again.
        const isTooLate =
          error.refusal?.cause === 'closed' ||
          (party && error.code === 'world-full') ||
          (entry.isLasting && mayHaveSlept(error));
        if (!isTooLate || isNew) throw error;
        return this.play(session, game, params, [...tried, entry.config.invite]);
      }),
    );
  }

  /** Like `play`, for a caller with no session: the seat is kept for one of theirs, in place of any kept before. */
  async findSeat(caller: Caller, game: string, params: PlayParams): Promise<Match> {
    const { id } = accountOf(caller);
    const facts = this.deps.games.require(game);
    const found = await this.prepare(caller, facts, params);
    if ('enter' in found) return matchIn(found);
    return this.deps.worlds.keepSeat(id, facts, found);
  }

  /** The world that `play` leads to, if that is settled, and otherwise what quick play is to look for. */
  private async prepare(
    caller: Caller,
    { schema }: GameFacts,
    params: PlayParams,
    size = 1,
  ): Promise<WorldEntry | QuickPlay> {
    const { chooser, joinLimits, requirePermit } = this.deps;
    const { options, filter, private: isPrivate, key } = params;
    if (size > schema.seats.max)
      throw new LobbyError(
        'party-too-large',
        `A world of ${schema.id} has ${schema.seats.max} ${schema.seats.max === 1 ? 'seat' : 'seats'}, and your party has ${size}`,
      );
    requirePermit(caller, { action: 'play', game: schema.id });
    const chosen = (key !== undefined || schema.entry) && (await chooser.choose(caller, schema, params, size));
    if (chosen) return chosen;
    if (isPrivate && !schema.lasting) await joinLimits.makeRoom(caller);
    if (!isPrivate) joinLimits.quickPlay(caller, schema, params);
    else if (schema.lasting) joinLimits.world(caller);
    else joinLimits.privateWorld(caller);
    const wanted = { options, filter, private: isPrivate, size };
    if (!schema.lasting) return wanted;
    if (!isPrivate) await chooser.wakeForQuickPlay(accountOf(caller).id, schema, params, size);
    return { ...wanted, cannotStart: await this.quotaRefusal(caller) };
  }

  private async quotaRefusal(caller: Caller): Promise<Failure | undefined> {
    const { id, admin } = accountOf(caller);
    return admin ? undefined : this.deps.quota.refusal(id, caller.from);
  }

  /** Seats a session in a world of its own, which is not listed or kept and goes when its player does. */
  async practise(session: Session, game: string): Promise<void> {
    const facts = this.deps.games.require(game);
    requirePlayable(session, facts);
    this.deps.requirePermit(session, { action: 'play', game });
    this.deps.joinLimits.newcomer(session, this.deps.directory);
    const seating = this.deps.directory.start({ kind: 'practice', facts, options: checkOptions(facts.schema) });
    await enter(seating, session, session.account ? personIn(session) : NOBODY, {});
  }

  /** Nobody is kept in a seat by a full disk, but neither are they told that all is well. A kept seat goes only `forGood`. */
  async leave({ seat }: Session, forGood = true): Promise<void> {
    if (!seat) throw notInAWorld();
    if (!(await seat.seating.vacate(seat, LEFT, forGood))) throw new LobbyError('storage', LEFT_UNSTORED);
  }

  async unseat({ seat }: Session, why: Failure): Promise<void> {
    await seat?.seating.vacate(seat, why);
  }
}
