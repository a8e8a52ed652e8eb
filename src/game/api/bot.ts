import type { Given, PayloadArguments, Player, Values } from '../schema/field.js';
import type { Definition, FieldsOf, NamesOf, PayloadOf } from './definition.js';
import type { OwnRows, StateOf } from './view.js';
import type { Random } from './world.js';

/** What a bot plays through, in `tickwell bots` and on the server alike. It knows only what its player may see. */
export interface BotOf<D extends Definition> {
  readonly player: Player;
  /** What the player sees now. Read it anew in each thought, and remember rows by their ids. */
  readonly state: StateOf<D>;
  /** The rows of `state` that the player owns. */
  readonly mine: OwnRows<D>;
  readonly options: Readonly<Values<FieldsOf<D, 'options'>>>;
  readonly level: Readonly<Values<FieldsOf<D, 'level'>>>;
  /** The world's time in milliseconds. */
  readonly time: number;
  /** The bot's own randomness, which tells nothing of the world's. */
  readonly random: Random;
  /** Sends a one-off input, and throws if the payload does not fit. `state` shows the result in a later thought. */
  send<N extends NamesOf<D, 'inputs'>>(name: N, ...payload: PayloadArguments<PayloadOf<D, 'inputs', N>>): void;
  /** Holds these controls, like keys kept down: `step` gets them in every tick until the next call. */
  control(controls: Given<FieldsOf<D, 'controls'>>): void;
  /** Gives up the seat when this thought is over. */
  leave(): void;
  /** Listens for an event that the player hears. Call it while the bot is made, not in a thought. */
  onEvent<N extends NamesOf<D, 'events'>>(
    name: N,
    listener: (payload: Values<PayloadOf<D, 'events', N>>) => void,
  ): void;
}

const THOUGHT_MS = 100;

/** The ticks from one thought of a bot to its next. */
export function ticksPerThought(tickMs: number): number {
  return Math.max(1, Math.floor(THOUGHT_MS / tickMs));
}

/** How long a bot in a world without ticks takes to answer what it has seen. */
export function reactionMs(random: Random): number {
  return random.int(500, 1500);
}
