import type { Clock } from '../base/clock.js';
import type { ChatMessage } from '../wire/messages/lobby.js';
import { accountOf } from './accounts/caller.js';
import { LobbyError, notInAWorld } from './errors.js';
import { TokenBucket } from './limits/token-bucket.js';
import type { RequirePermit } from './permissions.js';
import type { Seat, Session } from './sessions/session.js';

export const MAX_CHAT_LENGTH = 280;
export const ACCOUNT_CHAT_RATE = [5, 2000] as const;
/** Each message goes to everyone in its world, so a crowd that all talk at once would cost its size squared. */
export const WORLD_CHAT_RATE = [30, 100] as const;

/** One line that cannot reorder the text around it, drive a terminal, or pile marks over the lines above. */
export function plainChat(given: string, what = 'Message'): string {
  const text = given
    .toWellFormed()
    .replace(/\p{Bidi_Control}/gu, '')
    .replace(/[\p{Cc}\p{Zl}\p{Zp} ]+/gu, ' ')
    .normalize('NFC')
    .replace(/(\p{M}{8})\p{M}+/gu, '$1')
    .trim();
  if (!/[^\s\p{Default_Ignorable_Code_Point}]/u.test(text)) throw new LobbyError('invalid-chat', `${what} is empty`);
  if ([...text].length <= MAX_CHAT_LENGTH) return text;
  throw new LobbyError('invalid-chat', `${what} is longer than ${MAX_CHAT_LENGTH} characters`);
}

/** The chat of one world. */
export class WorldChat {
  private readonly bucket: TokenBucket;

  constructor(clock: Clock) {
    this.bucket = new TokenBucket(clock, ...WORLD_CHAT_RATE);
  }

  pass(message: ChatMessage, seats: Iterable<Seat>): void {
    if (this.bucket.waitMs) throw new LobbyError('rate-limited', 'Too many are talking at once. Try again');
    this.bucket.take();
    for (const { session } of seats) session?.hear(message);
  }
}

/** Passes what one says to all in their world. It is not stored, and the rules never hear it. */
export class Chat {
  /** Those who spoke last come last. A full bucket is forgotten. */
  private readonly speakers = new Map<number, TokenBucket>();

  constructor(
    private readonly clock: Clock,
    private readonly requirePermit: RequirePermit,
  ) {}

  say(session: Session, given: string): void | Promise<void> {
    const { id, name, guest } = accountOf(session);
    const { seat } = session;
    if (!seat) throw notInAWorld();
    this.requirePermit(session, { action: 'chat', game: seat.seating.facts.schema.id });
    const message: ChatMessage = { from: { id, name, guest }, player: seat.player, text: plainChat(given) };
    return this.limited(id, () => seat.seating.say(message));
  }

  /** What someone says to their party. It counts against the same rate. */
  partyMessage(session: Session, given: string): ChatMessage {
    const { id, name, guest } = accountOf(session);
    this.requirePermit(session, { action: 'chat' });
    const message = { from: { id, name, guest }, text: plainChat(given) };
    return this.limited(id, () => message);
  }

  private limited<Said>(account: number, say: () => Said): Said {
    const own = this.speakers.get(account) ?? new TokenBucket(this.clock, ...ACCOUNT_CHAT_RATE);
    if (own.waitMs) throw new LobbyError('rate-limited', `Too many messages. Wait ${Math.ceil(own.waitMs / 1000)} s`);
    const said = say();
    this.spend(account, own);
    return said;
  }

  private spend(account: number, own: TokenBucket): void {
    own.take();
    this.speakers.delete(account);
    this.speakers.set(account, own);
    for (const [speaker, { isFull }] of this.speakers) {
      if (!isFull) break;
      this.speakers.delete(speaker);
    }
  }
}
