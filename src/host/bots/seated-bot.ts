import { reactionMs } from '../../game/api/bot.js';
import type { Payload } from '../../game/schema/values.js';
import type { EmittedEvent, WorldState } from '../../world/engine/world-state.js';
import type { Viewer } from '../../world/replication/frame-builder.js';
import type { ChannelsParent } from '../world/adapter-channels.js';
import { BotRunner, type BotSeat, ownRows } from './bot-runner.js';

/** Past this, the oldest events that wait for a bot's next turn are dropped. */
const MAX_UNHEARD = 1024;
export const MAX_INPUTS_PER_TURN = 64;

/** What a bot needs of its world. */
export interface BotParent extends ChannelsParent {
  /** The world's time at this moment. */
  readonly now: number;
  newSeed(): Uint8Array;
}

/** One of the server's bots. It sees through its player's viewer, and acts by inputs, as a text mode's client does. */
export class SeatedBot {
  /** In a world without ticks, the world's time of the bot's next turn. */
  due = Infinity;
  private readonly viewer: Viewer;
  private readonly runner: BotRunner;
  private readonly unheard: EmittedEvent[] = [];
  private readonly unsent: { name: string; payload: Payload }[] = [];

  constructor(
    readonly player: number,
    private readonly data: WorldState,
    private readonly parent: BotParent,
  ) {
    const { game, origin } = data;
    this.viewer = parent.frameBuilder.viewer(player);
    this.viewer.backlog = undefined;
    const seat: BotSeat = {
      player,
      options: origin.options,
      level: origin.level,
      time: () => parent.now,
      state: () => parent.frameBuilder.visibility.stateFor(this.viewer),
      mine: (state) => ownRows(game.schema, state, player),
      send: (name, payload) => {
        if (this.unsent.push({ name, payload: game.check.input(name, payload) }) > MAX_INPUTS_PER_TURN)
          throw new RangeError(`A bot sends at most ${MAX_INPUTS_PER_TURN} inputs in one thought`);
      },
      checkControls: (controls) => {
        if (!game.schema.controls) throw new TypeError('The game has no controls');
        return game.check.controls(controls);
      },
    };
    this.runner = new BotRunner(game.rules, seat, parent.newSeed());
    this.rouse();
  }

  get isLeaving(): boolean {
    return this.runner.isLeaving;
  }

  /** Takes note of the newest frame. */
  observe(events: readonly EmittedEvent[]): void {
    const { frameBuilder, game } = this.parent;
    for (const event of events) {
      if (!frameBuilder.visibility.hears(this.viewer, event)) continue;
      if (this.runner.listensTo(event.name) && this.unheard.push(event) > MAX_UNHEARD) this.unheard.shift();
      this.rouse();
    }
    if (!game.schema.tickMs && frameBuilder.sawChange(this.viewer)) this.rouse();
  }

  /** Events wait for the turn too, or two bots that answer each other's would never let a world rest. */
  takeTurn(): void {
    this.due = Infinity;
    for (const { name, payload } of this.unheard.splice(0)) this.runner.hear(name, payload);
    this.runner.think();
    for (const { name, payload } of this.unsent.splice(0)) {
      this.parent.input(this.player, name, payload);
      // A rejected input changes nothing, and the bot would never get to try another.
      this.rouse();
    }
  }

  holdControls(): void {
    const { controls } = this.runner;
    if (controls && this.data.roster.players.has(this.player)) this.parent.control(this.player, controls);
  }

  private rouse(): void {
    if (this.due === Infinity && !this.parent.game.schema.tickMs)
      this.due = this.parent.now + reactionMs(this.runner.random);
  }
}
