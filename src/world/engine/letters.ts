import type { Address, Sender } from '../../game/api/mail.js';
import type { Payload } from '../../game/schema/values.js';
import type { Person } from './step.js';

// All that passes between worlds is a letter. A transfer is three: a `request` for seats, its `acceptance`, and the
// `arrival` of the players, which is posted by the step in which they leave. Letters are stored, so these forms are too.

/** One player of a transfer. */
export interface Traveller {
  readonly person: Person;
  /** For the `join` of the world that they go to. */
  readonly profile: Payload;
  /** In a request: their record as it would be if they left now. */
  readonly saved?: Payload;
  /** In an arrival: what they had joined the old world with, should they be sent back. */
  readonly oldProfile?: Payload;
}

export type LetterContent =
  | { readonly kind: 'mail'; readonly name: string; readonly payload: Payload }
  | {
      readonly kind: 'request';
      readonly transfer: number;
      readonly travellers: readonly Traveller[];
      /** The name of the saved data that the travellers bring. */
      readonly savedAs: string | undefined;
    }
  | { readonly kind: 'acceptance'; readonly transfer: number }
  | { readonly kind: 'arrival'; readonly travellers: readonly Traveller[] };

export type Letter = LetterContent & { readonly from: Sender; readonly to: Address };

/** A letter on its way out. */
export interface Posting {
  readonly letter: Letter;
  /** The world that it goes to, if that is known better than `letter.to` says. */
  readonly world?: number;
  /** For a world that has to be made: its options, its invite if it has no key, and the account that caused it. */
  readonly options?: Payload;
  readonly invite?: string;
  readonly maker?: number;
}

/** A transfer that waits for the other world's answer. */
export interface Transfer extends Omit<Posting, 'letter' | 'world'> {
  readonly id: number;
  readonly to: Address;
  readonly players: readonly { readonly player: number; readonly profile: Payload }[];
}
