import type { FailedTransfer, ReturnedLetter, Sender } from '../../game/api/mail.js';
import type { Payload } from '../../game/schema/values.js';

/** The account of every bot that the server seats. No person has it. */
export const BOT_ACCOUNT = -1;

export interface Person {
  readonly account: number;
  readonly name: string;
  readonly guest: boolean;
  /** The id of the account's party. */
  readonly party?: number;
}

export function personOf({ account, name, guest, party }: Person): Person {
  return party === undefined ? { account, name, guest } : { account, name, guest, party };
}

/** An account's saved data, as a world holds it. */
export interface SavedCopy {
  readonly saved: Payload;
  /** The stored record, if it holds more than `saved` does. */
  readonly kept?: Payload;
}

export interface Newcomer extends SavedCopy {
  readonly person: Person;
  readonly profile: Payload;
}

/** A name under which an account has played. Rules may have copied it anywhere. */
export type PlayerName = Pick<Person, 'account' | 'name'>;

export const isBot = ({ account }: Person): boolean => account === BOT_ACCOUNT;

export type Outcome = { readonly ok: true; readonly result: Payload } | { readonly ok: false; readonly error: string };

/** What a step goes without, because it threw. With these, the journal holds only steps that ran to their end. */
interface Omissions {
  /** A change of presence or of name is made without its rule, and a result is kept for later. */
  readonly skipsRule?: boolean;
  /** The players who are unseated without the game's `leave`. */
  readonly skipsLeave?: readonly number[];
}

/** All that can happen to a world. Its state is a function of its seed and these. */
export type Step = Omissions &
  (
    | { readonly kind: 'start' }
    | { readonly kind: 'tick'; readonly controls: ReadonlyMap<number, Payload> }
    /** Time passes in a world that does not tick. */
    | { readonly kind: 'wait'; readonly until: number }
    /** `world.now` is set right, and the calendar's timers that are due by then fire. */
    | { readonly kind: 'clock'; readonly now: number }
    | ({ readonly kind: 'join' } & Newcomer)
    /** Several join together. With `failure`, they had left by a transfer, and the other world has sent them back. */
    | {
        readonly kind: 'arrive';
        readonly newcomers: readonly Newcomer[];
        readonly failure?: Omit<FailedTransfer, 'players'>;
        /** The world that they have come from, for replays. */
        readonly from?: Sender;
      }
    /** The answer to a transfer: its players leave for that `world`, or stay because of the `refusal`. */
    | { readonly kind: 'transfer'; readonly transfer: number; readonly world?: number; readonly refusal?: string }
    | { readonly kind: 'party'; readonly player: number; readonly party?: number }
    /** A player's saved data is replaced or, without a `copy`, is given up by their kept seat. */
    | { readonly kind: 'saved'; readonly player: number; readonly copy?: SavedCopy }
    | { readonly kind: 'leave'; readonly player: number }
    /** The player's next input was sent while they drew the world this far behind. */
    | { readonly kind: 'lag'; readonly player: number; readonly ms: number }
    | { readonly kind: 'presence'; readonly player: number; readonly connected: boolean }
    | { readonly kind: 'rename'; readonly player: number; readonly name: string; readonly guest: boolean }
    | { readonly kind: 'input'; readonly player: number; readonly name: string; readonly payload: Payload }
    | { readonly kind: 'server'; readonly name: string; readonly payload: Payload; readonly from?: Sender }
    | ({ readonly kind: 'returned' } & Omit<ReturnedLetter, 'is'>)
    | { readonly kind: 'result'; readonly call: number; readonly outcome: Outcome }
  );

/** Whether someone asked for the step, and can be turned down. */
export function isRefusable(step: Step): boolean {
  const { kind } = step;
  return kind === 'input' || kind === 'join' || kind === 'server' || (kind === 'arrive' && !step.failure);
}

/** The people whom a step seats. */
export const newcomersIn = (step: Step): readonly Newcomer[] =>
  step.kind === 'join' ? [step] : step.kind === 'arrive' ? step.newcomers : [];

/** A world that ticks at least this often answers inputs in its next tick. Any other answers at once. */
export const answersInTicks = (tickMs: number | undefined): boolean => tickMs !== undefined && tickMs <= 100;
