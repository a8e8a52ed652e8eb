import type { Payload } from '../../game/schema/values.js';
import type { Posting } from './letters.js';

/** A write to the store that a step has caused. It commits with that step's journal record. */
export type Effect = {
  /** The `seq` of the first record that it was sent with, if the store failed that record. */
  readonly failedWith?: number;
} & (
  | { readonly kind: 'score'; readonly account: number; readonly points: number }
  /** Accounts by their places in a result, best first. */
  | { readonly kind: 'rate'; readonly places: readonly (readonly number[])[] }
  | { readonly kind: 'save'; readonly account: number; readonly data: Payload }
  | ({ readonly kind: 'post' } & Posting)
  /** The world has dealt with a letter. With a `refusal`, that goes back to its sender. */
  | { readonly kind: 'took'; readonly letter: number; readonly refusal?: string }
  /** An account has a kept seat with this note or, without a note, no longer has. */
  | { readonly kind: 'seat'; readonly account: number; readonly note?: string; readonly noteData?: string }
  /** These are all the world's kept seats. */
  | { readonly kind: 'seats'; readonly notes: readonly (readonly [account: number, note: string, data?: string])[] }
  /** The snapshot that this commits with has another level than the one before. */
  | { readonly kind: 'level'; readonly level: Uint8Array }
);

/** Whether an effect is one of those that no outage of the store may drop, and that are written at once. */
export const isMail = ({ kind }: Effect): boolean => kind === 'post' || kind === 'took';
