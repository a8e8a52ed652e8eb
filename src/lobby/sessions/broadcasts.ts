import type { Ban } from '../../wire/messages/admin.js';
import type { AccountInfo, ChatMessage, PartyInfo } from '../../wire/messages/lobby.js';

/** One session by its id, and all that came by the token with this hash. A broadcast never holds a token. */
export interface SignIn {
  readonly session?: string;
  readonly tokenHash?: string;
}

/** A change that must reach sessions and seats on whichever node they are. It is plain JSON, and is stored already. */
export type Broadcast =
  /** The account has a new name, kind or role. */
  | { readonly type: 'changed'; readonly account: AccountInfo }
  /** The sessions of this sign-in are signed out or, with `others`, all the account's sessions but those. */
  | { readonly type: 'dismissed'; readonly account: number; readonly signIn: SignIn; readonly others: boolean }
  /** All the account's sessions are signed out, and the seats that are held or kept for it are given up. */
  | { readonly type: 'banished'; readonly account: number }
  | { readonly type: 'muted'; readonly account: number; readonly other: number; readonly muted: boolean }
  | { readonly type: 'banned'; readonly ban: Ban }
  | { readonly type: 'unbanned'; readonly target: string }
  | { readonly type: 'kicked'; readonly session: string; readonly reason: string }
  /** These accounts' kept seats have changed. */
  | { readonly type: 'seats'; readonly accounts: readonly number[] }
  /** A party has changed, and has lost the members who are `gone`. With `hasMoved`, its leader has taken it to its `world`. */
  | {
      readonly type: 'party';
      readonly party: PartyInfo;
      readonly revision: number;
      readonly gone: readonly number[];
      readonly hasMoved?: boolean;
    }
  | { readonly type: 'partyChat'; readonly to: readonly number[]; readonly message: ChatMessage }
  /** To everyone, or to those in one world. */
  | { readonly type: 'announced'; readonly text: string; readonly world?: number };
