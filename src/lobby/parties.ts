import { randomInt } from 'node:crypto';
import { type Clock, every } from '../base/clock.js';
import type { StoredParty } from '../store/queries/parties.js';
import type { Store } from '../store/store.js';
import type { PartyInfo, SeatInfo } from '../wire/messages/lobby.js';
import { publicAccount } from './accounts/accounts.js';
import { accountOf, type Caller } from './accounts/caller.js';
import type { Chat } from './chat.js';
import { LobbyError } from './errors.js';
import type { Limits } from './limits/limits.js';
import type { RequirePermit } from './permissions.js';
import type { AccountSessions } from './sessions/account-sessions.js';
import type { Broadcast } from './sessions/broadcasts.js';
import type { Session, Ticket } from './sessions/session.js';

export const MAX_PARTY_SIZE = 16;
/** A member who has had no session for this long leaves. */
export const MEMBER_HOLD_MS = 5 * 60_000;
/** A server that is killed cannot say who has gone, so it says this often who is there. */
const RENEW_MS = 20_000;
/** How long after the leader a member who comes back still follows them. */
const FOLLOW_MS = 60_000;
/** Easy to read out and to type: there is no 0, O, 1, I or L. Ten of these are 49 bits. */
const CODE_LETTERS = 'ABCDEFGHJKMNPQRSTUVWXYZ23456789';
const CODE_LENGTH = 10;

interface PartiesDeps {
  readonly accountSessions: AccountSessions;
  readonly chat: Chat;
  readonly requirePermit: RequirePermit;
  readonly limits: Limits;
  readonly store: Store;
  readonly clock: Clock;
  /** Takes the seat that is held for the session's account in a world, if one is. */
  takeSeat(session: Session, invite: string): Promise<void>;
}

const newCode = (): string =>
  Array.from({ length: CODE_LENGTH }, () => CODE_LETTERS[randomInt(CODE_LETTERS.length)]).join('');
const notInAParty = (): LobbyError => new LobbyError('not-in-a-party', 'Not in a party');

function infoOf({ id, code, members, world }: StoredParty): PartyInfo {
  return {
    id,
    code,
    members: members.map((member) => ({ ...publicAccount(member), connected: !member.away })),
    ...(world !== null && { world: JSON.parse(world) }),
  };
}

/** Parties are in the store, so they are the same on every node and outlast a restart. */
export class Parties {
  /** The members who have a session here, each with the revision of the party that they were last told of. */
  private readonly present = new Map<number, { party: number; revision: number }>();
  private stopRenewing: (() => void) | undefined;
  private isStopped = false;

  constructor(private readonly deps: PartiesDeps) {
    const { accountSessions } = deps;
    accountSessions.on('party', (broadcast) => this.hear(broadcast));
    // If the store fails, the next renewal says who is there.
    accountSessions.on('memberCame', (account) => void this.came(account).catch(() => {}));
    accountSessions.on(
      'memberChanged',
      (party) =>
        void deps.store.query('changeParty', party).then(
          (changed) => this.tell(changed),
          () => {},
        ),
    );
    accountSessions.on('memberWent', (account) => void this.went(account).catch(() => {}));
  }

  /** The caller's party, which is made if they have none. */
  async make(session: Session, onlooker?: boolean): Promise<PartyInfo> {
    const { id } = accountOf(session);
    this.deps.limits.enforce('addressJoinsPerMinute', session.from);
    this.subscribe(session, onlooker);
    return this.tell(await this.deps.store.query('addParty', id, newCode()));
  }

  async join(session: Session, given: string, onlooker?: boolean): Promise<PartyInfo> {
    const { id } = accountOf(session);
    const code = given
      .normalize('NFKC')
      .replace(/[\s_-]/g, '')
      .toUpperCase();
    this.deps.limits.enforce('addressJoinsPerMinute', session.from);
    const changed = await this.deps.store.query('joinParty', id, code, MAX_PARTY_SIZE);
    if (changed === 'unknown') throw new LobbyError('unknown-party', 'The code is wrong, or its party has ended');
    if (changed === 'full') throw new LobbyError('party-full', `The party is full: the limit is ${MAX_PARTY_SIZE}`);
    this.subscribe(session, onlooker);
    return this.tell(changed, [id]);
  }

  /** From now on the session hears of its party, if it has one. It follows a recent move, unless it has `followed` that. */
  async watch(session: Session, onlooker?: boolean, followed?: number): Promise<PartyInfo | undefined> {
    this.subscribe(session, onlooker);
    const party = await this.of(session);
    const moved = party?.world;
    if (moved && moved.at !== followed && this.deps.clock.date() - moved.at < FOLLOW_MS)
      this.follow(session, moved.invite);
    return party;
  }

  /** With `account`, the leader removes that member. The party then gets a new code, so that they cannot come back unasked. */
  async leave(caller: Caller, account = accountOf(caller).id): Promise<void> {
    const { id } = accountOf(caller);
    const party = await this.of(caller);
    if (!party) throw notInAParty();
    if (account !== id && party.members[0].id !== id)
      throw new LobbyError('permission-denied', 'Only the leader can remove a member');
    if (account !== id && party.members.some((member) => member.id === account))
      await this.deps.store.query('changeParty', party.id, { code: newCode() });
    const changed = await this.deps.store.query('leaveParty', account, party.id);
    if (!changed.length) throw new LobbyError('unknown-account', `Account ${account} is not in the party`);
    this.tell(changed, [account]);
  }

  async say(session: Session, text: string): Promise<void> {
    const party = await this.of(session);
    if (!party) throw notInAParty();
    const message = this.deps.chat.partyMessage(session, text);
    this.deps.accountSessions.tell({ type: 'partyChat', to: party.members.map(({ id }) => id), message });
  }

  async of({ account }: Caller): Promise<PartyInfo | undefined> {
    const party = account && (await this.deps.store.query('partyOf', account.id));
    return party && infoOf(party);
  }

  /** The party that the caller leads, if anyone else is in it. */
  async ledBy(caller: Caller): Promise<PartyInfo | undefined> {
    const party = await this.of(caller);
    return party && party.members.length > 1 && party.members[0].id === caller.account?.id ? party : undefined;
  }

  /**
   * Throws unless the author's `permit` lets each member play a game. Who a member is on the author's own site is known only
   * to their session's node, so one whose session is elsewhere is checked as they take their seat.
   */
  requirePermits(leader: Session, { members }: PartyInfo, game: string): void {
    for (const { connected: _, ...account } of members.slice(1)) {
      const user = this.deps.accountSessions.sessionsOf(account.id).at(-1)?.user;
      if (user || !leader.user) this.deps.requirePermit({ account, user }, { action: 'play', game });
    }
  }

  /** All the members have seats in a world, which their sessions now take. */
  async moved({ id }: PartyInfo, world: SeatInfo): Promise<void> {
    const { store, clock } = this.deps;
    this.tell(
      await store.query('changeParty', id, { world: JSON.stringify({ ...world, at: clock.date() }) }),
      [],
      true,
    );
  }

  stop(): void {
    this.isStopped = true;
    this.stopRenewing?.();
  }

  private subscribe(session: Session, onlooker = false): void {
    session.partyRole = onlooker ? 'watches' : 'follows';
  }

  /** Tells every node of these parties, and returns the last. Any of `leavers` who is not in one of them has left it. */
  private tell(parties: readonly StoredParty[], leavers: readonly number[] = [], hasMoved = false): PartyInfo {
    const infos = parties.map(infoOf);
    for (const [i, party] of infos.entries()) {
      const gone = leavers.filter((account) => !party.members.some(({ id }) => id === account));
      this.deps.accountSessions.tell({ type: 'party', party, revision: parties[i].revision, gone, hasMoved });
    }
    return infos[infos.length - 1];
  }

  private hear({ party, revision, gone, hasMoved }: Broadcast & { type: 'party' }): void {
    const { accountSessions } = this.deps;
    for (const account of gone) {
      const isOutdated = accountSessions
        .sessionsOf(account)
        .some((session) => (session.party ?? party.id) !== party.id);
      if (!isOutdated) this.show(account, undefined);
    }
    for (const { id: account } of party.members) {
      const known = this.present.get(account);
      // Two nodes' changes may be heard of in either order.
      if (known?.party !== party.id || known.revision < revision) this.show(account, party, revision);
      const follower =
        hasMoved &&
        account !== party.members[0].id &&
        accountSessions.sessionsOf(account).findLast(({ partyRole }) => partyRole === 'follows');
      if (follower && party.world) this.follow(follower, party.world.invite);
    }
  }

  private show(account: number, party: PartyInfo | undefined, revision = 0): void {
    const { accountSessions } = this.deps;
    const sessions = accountSessions.sessionsOf(account);
    accountSessions.changePerson(account, { party: party?.id });
    for (const session of sessions) {
      session.party = party?.id;
      if (session.ticket) cancelUnlessFor(session.ticket, party?.members[0].id === account ? party : undefined);
      if (session.partyRole) session.client.partyChanged?.(party);
    }
    this.setPresent(account, party && sessions.length ? { party: party.id, revision } : undefined);
  }

  private follow(session: Session, invite: string): void {
    if (session.partyRole !== 'follows') return;
    // A seat that cannot be taken is held for a while, as after a lost connection.
    void session.serial.runUnbounded(() =>
      session.isDisconnected ? undefined : this.deps.takeSeat(session, invite).catch(() => {}),
    );
  }

  private setPresent(account: number, told: { party: number; revision: number } | undefined): void {
    if (told) this.present.set(account, told);
    else this.present.delete(account);
    if (this.present.size && !this.isStopped)
      this.stopRenewing ??= every(
        this.deps.clock,
        RENEW_MS,
        () => void this.renew([...this.present.keys()]).catch(() => {}),
      );
    else {
      this.stopRenewing?.();
      this.stopRenewing = undefined;
    }
  }

  private async renew(connected: number[]): Promise<void> {
    const { parties, gone } = await this.deps.store.query('renewParties', connected, 2.5 * RENEW_MS, MEMBER_HOLD_MS);
    for (const party of parties)
      this.tell(
        [party],
        gone.filter(([, from]) => from === party.id).map(([account]) => account),
      );
  }

  /** With nobody connected, nothing has removed those who have been away for too long. That comes first. */
  private async came(account: number): Promise<void> {
    await this.renew([]);
    if (this.deps.accountSessions.isConnected(account))
      this.tell(await this.deps.store.query('setPartyPresence', account, false));
  }

  private async went(account: number): Promise<void> {
    this.setPresent(account, undefined);
    if (!this.isStopped) this.tell(await this.deps.store.query('setPartyPresence', account, true));
  }
}

/** Cancels a place in the queue that was taken for other members than the party that its holder now leads. */
export function cancelUnlessFor(ticket: Ticket, led: PartyInfo | undefined): void {
  const companions = led?.members.slice(1).map(({ id }) => id) ?? [];
  if (String(ticket.companions ?? []) !== String(companions))
    ticket.cancel(new LobbyError('cancelled', 'Your party has changed, so you have left the queue'));
}
