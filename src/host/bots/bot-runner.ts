import { randomBytes } from 'node:crypto';
import { SeededRandom } from '../../game/random.js';
import { GLOBALS, type Schema } from '../../game/schema/schema.js';
import { copyValue, type Payload } from '../../game/schema/values.js';
import { type LooseRules, synchronous } from '../../world/engine/loaded-game.js';

/** How a bot reaches its world: through a seat of the SDK, or from inside a host. */
export interface BotSeat {
  readonly player: number;
  readonly options: Payload;
  readonly level: Payload;
  time(): number;
  state(): object;
  mine(state: object): object;
  send(name: string, payload: unknown): void;
  /** Throws for controls that do not fit. */
  checkControls(controls: unknown): Payload;
}

/** The rows of a player's view that they own. */
export function ownRows(schema: Schema, state: object, player: number): Record<string, Payload[]> {
  const tables = state as Record<string, Payload[] | undefined>;
  const mine: Record<string, Payload[]> = {};
  for (const { name, fields } of schema.tables) {
    const rows = tables[name];
    if (name === GLOBALS || !rows) continue;
    const owner = Object.keys(fields).find((field) => fields[field].role === 'owner');
    mine[name] = owner ? rows.filter((row) => row[owner] === player) : [];
  }
  return mine;
}

/** One running copy of a game's `bot`. What the game's code throws is passed on. */
export class BotRunner {
  readonly random: SeededRandom;
  /** The controls that the bot holds. */
  controls: Payload | undefined;
  /** Whether the bot has asked to give up its seat. */
  isLeaving = false;
  private readonly listeners = new Map<string, ((payload: Payload) => unknown)[]>();
  private readonly thought: () => unknown;
  /** These are fetched when the bot first asks, and kept until its next turn. */
  private state: object | undefined;
  private mine: object | undefined;

  constructor(rules: LooseRules, seat: BotSeat, seed: Uint8Array = randomBytes(32)) {
    this.random = new SeededRandom(seed);
    const runner = this;
    let isMade = false;
    const bot = {
      player: seat.player,
      options: seat.options,
      level: seat.level,
      random: this.random,
      get time(): number {
        return seat.time();
      },
      get state(): object {
        return (runner.state ??= seat.state());
      },
      get mine(): object {
        return (runner.mine ??= seat.mine(bot.state));
      },
      send: (name: string, payload: unknown): void => seat.send(name, payload),
      control: (controls: unknown): void => {
        this.controls = seat.checkControls(controls);
      },
      leave: (): void => {
        this.isLeaving = true;
      },
      onEvent: (name: string, listener: (payload: Payload) => unknown): void => {
        if (isMade) throw new TypeError('Call onEvent while the bot is made, not in a thought');
        this.listeners.set(name, [...(this.listeners.get(name) ?? []), listener]);
      },
    };
    const thought = this.turn(() => rules.bot?.(bot));
    if (typeof thought !== 'function') throw new TypeError('bot must return the function that thinks for it');
    this.thought = thought as () => unknown;
    isMade = true;
  }

  listensTo(name: string): boolean {
    return this.listeners.has(name);
  }

  hear(name: string, payload: Payload): void {
    for (const listener of this.listeners.get(name) ?? []) this.turn(() => listener(copyValue(payload)));
  }

  think(): void {
    this.turn(this.thought);
  }

  private turn(code: () => unknown): unknown {
    const result = synchronous(code());
    this.state = undefined;
    this.mine = undefined;
    return result;
  }
}
