import type { Store } from '../store/store.js';
import type { Role } from '../store/tables.js';
import type { AccountInfo, Failure, Identity } from '../wire/lobby-messages.js';
import { type Account, type Accounts, publicAccount } from './accounts.js';
import type { Directory } from './directory.js';
import { LobbyError } from './errors.js';
import type { MatchQueue } from './match-queue.js';
import type { DemandPermit, SiteUser } from './permit.js';
import { LEFT } from './seating.js';
import { accountOf, type Caller, type Session } from './session.js';

/** The sign-in service cannot take a token back, so one that came of a JWT ends by itself. */
const JWT_TOKEN_MS = 24 * 3_600_000;
const MAX_MUTES = 1000;
const SIGNED_OUT: Failure = { code: 'signed-out', message: 'You were signed out' };

/** The ways to come by an account. */
export type Proof =
  | { readonly by: 'guest'; readonly name?: string }
  | { readonly by: 'password' | 'registering'; readonly name: string; readonly password: string }
  | { readonly by: 'jwt'; readonly jwt: string };

interface MembersParts {
  readonly accounts: Accounts;
  readonly store: Store;
  readonly directory: Directory;
  readonly queue: MatchQueue;
  readonly demand: DemandPermit;
}

/** Which sessions are which account, and the commands on accounts, each of which reaches those sessions at once. */
export class Members {
  private readonly sessions = new Map<number, Set<Session>>();

  constructor(private readonly parts: MembersParts) {}

  private sessionsOf(account: number): Session[] {
    return [...(this.sessions.get(account) ?? [])];
  }

  isConnected(account: number): boolean {
    return this.sessions.has(account);
  }

  isPlaying(account: number): boolean {
    return this.sessionsOf(account).some(({ seat, ticket }) => seat || ticket);
  }

  /** A caller who is a guest becomes the account that they register, or that their first JWT makes. */
  async prove(caller: Caller, proof: Proof): Promise<Account> {
    const { accounts, demand } = this.parts;
    const earlier = caller.account;
    if (proof.by === 'guest') demand(caller, { action: 'guest' });
    if (proof.by === 'registering') demand(caller, { action: 'register' });
    if (proof.by === 'guest') return accounts.addGuest(proof.name);
    if (proof.by === 'password') return accounts.signIn(proof.name, proof.password);
    return this.spread(
      await (proof.by === 'jwt'
        ? accounts.signInWithJwt(proof.jwt, earlier)
        : accounts.register(proof.name, proof.password, earlier)),
    );
  }

  async issueToken(caller: Caller, proof: Proof): Promise<Identity> {
    const account = await this.prove(caller, proof);
    const token = await this.parts.accounts.issueToken(account, proof.by === 'jwt' ? JWT_TOKEN_MS : undefined);
    return { account, token };
  }

  /** Makes a session another account's. Any seat that it has stays with the account that took it, so it is left. */
  async identify(session: Session, account: Account, token?: string, user?: SiteUser): Promise<void> {
    const { seat, account: earlier } = session;
    if (earlier?.id !== account.id) this.forget(session);
    // Before anything is awaited, so that no sign-out can pass the session by.
    session.account = account;
    session.token = token;
    session.user = user;
    this.sessions.set(account.id, (this.sessions.get(account.id) ?? new Set()).add(session));
    if (earlier && earlier.id !== account.id) await seat?.seating.vacate(seat, LEFT);
    const muted = await this.parts.store.query('mutedBy', account.id);
    if (session.account) for (const { id } of muted) session.muted.add(id);
  }

  /** Makes a session nobody's. */
  forget(session: Session): void {
    const { account } = session;
    if (!account) return;
    const others = this.sessions.get(account.id);
    if (others?.delete(session) && !others.size) this.sessions.delete(account.id);
    session.ticket?.cancel();
    session.account = undefined;
    session.token = undefined;
    session.user = undefined;
    session.muted.clear();
  }

  async setName(caller: Caller, name: string): Promise<Account> {
    return this.spread(await this.parts.accounts.nameGuest(accountOf(caller), name));
  }

  async setRole(name: string, role: Role): Promise<Account> {
    return this.spread(await this.parts.accounts.setRole(name, role));
  }

  /** Ends the caller's token, and with it the other sessions that came by it. */
  async signOut(caller: Caller): Promise<void> {
    const account = accountOf(caller);
    const { token } = caller;
    if (token) await this.parts.accounts.endTokens(account, token);
    this.dismiss(account, (session) => session === caller || (!!token && session.token === token));
  }

  async signOutEverywhere(caller: Caller): Promise<void> {
    const account = accountOf(caller);
    await this.parts.accounts.endTokens(account);
    this.banish(account);
  }

  async changePassword(caller: Caller, password: string, newPassword: string): Promise<void> {
    const account = accountOf(caller);
    const { token } = caller;
    await this.parts.accounts.changePassword(account, password, newPassword, token);
    this.dismiss(account, (session) => session !== caller && (!token || session.token !== token));
  }

  async deleteAccount(caller: Caller, password?: string): Promise<void> {
    const account = accountOf(caller);
    await this.parts.accounts.delete(account, password);
    this.banish(account);
  }

  async mute(caller: Caller, other: number, muted: boolean): Promise<void> {
    const { id } = accountOf(caller);
    const { store } = this.parts;
    if (other === id) throw new LobbyError('bad-request', 'You cannot mute yourself');
    const outcome = await (muted ? store.query('mute', id, other, MAX_MUTES) : store.query('unmute', id, other));
    if (outcome === 'unknown') throw new LobbyError('unknown-account', `Unknown account id ${other}`);
    if (outcome === 'too-many') throw new LobbyError('too-many', `You can mute at most ${MAX_MUTES} accounts`);
    for (const session of this.sessionsOf(id)) session.muted[muted ? 'add' : 'delete'](other);
  }

  async muted(caller: Caller): Promise<AccountInfo[]> {
    return (await this.parts.store.query('mutedBy', accountOf(caller).id)).map(publicAccount);
  }

  /** Tells an account's sessions, and the worlds that it sits or waits in, how it stands now. */
  private spread(account: Account): Account {
    const { id, name, guest } = account;
    const sessions = this.sessionsOf(id);
    const seats = [
      ...this.parts.directory.all().map(({ seats }) => seats.get(id)),
      ...sessions.map(({ seat }) => seat),
    ];
    for (const seat of new Set(seats))
      if (seat?.person.account === id) seat.seating.rename(seat, { account: id, name, guest });
    for (const session of sessions) {
      session.account = account;
      session.wire.accountChanged?.(account);
    }
    return account;
  }

  /** Signs out every session of an account, and gives up the seats that are held or kept for it. */
  private banish(account: Account): void {
    this.dismiss(account, () => true);
    this.parts.queue.ticketOf(account.id)?.cancel();
    for (const seating of this.parts.directory.all()) {
      const seat = seating.seats.get(account.id);
      if (seat?.cancelHold) void seating.vacate(seat, SIGNED_OUT);
      seating.stopExpecting(account.id);
    }
  }

  private dismiss({ id }: Account, chosen: (session: Session) => boolean): void {
    for (const session of this.sessionsOf(id).filter(chosen)) {
      const unseat = (): void => {
        const { seat } = session;
        if (seat?.person.account === id && session.account?.id !== id) void seat.seating.vacate(seat, SIGNED_OUT);
      };
      this.forget(session);
      session.wire.accountChanged?.(undefined);
      unseat();
      // Once more, for a seat that the session is taking just now.
      void session.turns.insist(unseat);
    }
  }
}
