import type { Payload } from '../../game/schema/values.js';

/** The account of every bot that the server seats. No person has it. */
export const BOT_ACCOUNT = -1;

export interface Person {
  readonly account: number;
  readonly name: string;
  readonly guest: boolean;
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
    | {
        readonly kind: 'join';
        readonly person: Person;
        readonly profile: Payload;
        readonly saved: Payload;
        readonly kept?: Payload;
      }
    | { readonly kind: 'leave'; readonly player: number }
    /** The player's next input was sent while they drew the world this far behind. */
    | { readonly kind: 'lag'; readonly player: number; readonly ms: number }
    | { readonly kind: 'presence'; readonly player: number; readonly connected: boolean }
    | { readonly kind: 'rename'; readonly player: number; readonly name: string; readonly guest: boolean }
    | { readonly kind: 'input'; readonly player: number; readonly name: string; readonly payload: Payload }
    | { readonly kind: 'server'; readonly name: string; readonly payload: Payload }
    | { readonly kind: 'result'; readonly call: number; readonly outcome: Outcome }
  );

/** Whether someone asked for the step, and can be turned down. */
export const isRefusable = ({ kind }: Step): boolean => kind === 'input' || kind === 'join' || kind === 'server';

/** A write to the store that the rules asked for. It commits with the journal record of the step that caused it. */
export type Effect = {
  /** The `seq` of the first record that it was sent with, if the store failed that record. */
  readonly failedWith?: number;
} & (
  | { readonly kind: 'score'; readonly account: number; readonly points: number }
  /** Accounts by their places in a result, best first. */
  | { readonly kind: 'rate'; readonly places: readonly (readonly number[])[] }
  | { readonly kind: 'save'; readonly account: number; readonly data: Payload }
);

/** A world that ticks at least this often answers inputs in its next tick. Any other answers at once. */
export const answersInTicks = (tickMs: number | undefined): boolean => tickMs !== undefined && tickMs <= 100;
