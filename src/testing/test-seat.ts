import type { InputResult } from '../game/api/view.js';
import type { NoteData } from '../game/api/world.js';
import type { Payload } from '../game/schema/values.js';
import { BotRunner, type BotSeat, ownRows } from '../host/bots/bot-runner.js';
import { WORLD_GONE, type WorldReport } from '../host/protocol/messages.js';
import { handleCommand } from '../host/world/commands.js';
import { lendSaved } from '../host/world/saved-data.js';
import { GameCodec } from '../wire/codecs/game-codec.js';
import { type ClientInput, encodeInput } from '../wire/messages/input.js';
import type { EmittedEvent } from '../world/engine/world-state.js';
import type { TestAccounts } from './test-accounts.js';
import type { TestHost } from './test-host.js';
import { TestViewer } from './test-viewer.js';

/** A player's client. Its inputs take the wire's form, so the rules get them rounded as in play. */
export class TestSeat extends TestViewer {
  readonly account: number;
  kicked: string | undefined;
  transferred = false;
  lagMs = 0;
  private lastInput = 0;
  private lastControls = 0;
  private held: Payload | undefined;
  private stopHoldingSeat: (() => void) | undefined;
  private bot: { runner: BotRunner; eventsHeard: number } | undefined;

  constructor(
    host: TestHost,
    private readonly accounts: TestAccounts,
    readonly player: number,
    greeting?: EmittedEvent[],
  ) {
    const { account } = host.world.data.roster.get(player);
    super(host, player, greeting);
    this.account = account;
  }

  get mine(): object {
    return ownRows(this.host.current.game.schema, this.state, this.player);
  }

  get note(): string {
    return this.host.current.data.roster.players.get(this.player)?.note ?? '';
  }

  get noteData(): NoteData | undefined {
    const text = this.host.current.data.roster.players.get(this.player)?.noteData;
    return text === undefined ? undefined : JSON.parse(text);
  }

  report(report: WorldReport): void {
    if (report.type === 'kicked' && report.player === this.player) this.kicked = report.reason;
    if (report.type === 'transferred' && report.player === this.player) this.transferred = true;
  }

  /** Why nothing that the player sends would arrive, if so. */
  private get obstacle(): string | undefined {
    const { isLive, data } = this.host.current;
    const seated = data.roster.players.get(this.player);
    if (!isLive && !this.host.isAsleep) return WORLD_GONE.message;
    if (!seated) return 'The player has left';
    return seated.connected ? undefined : 'The player is away';
  }

  private transmit(input: ClientInput): void {
    const { world } = this.host;
    const drawn = { ...input, drawnTime: world.data.time - this.lagMs };
    const message = encodeInput(GameCodec.of(world.game.schema), { seat: 1, epoch: world.epoch }, drawn);
    world.receive(this.player, message);
  }

  send(name: string, given?: unknown): InputResult {
    const payload = this.host.current.game.check.input(name, given);
    let reason = this.obstacle;
    if (reason === undefined) {
      const id = ++this.lastInput;
      this.host.act(() => this.transmit({ kind: 'input', id, name, payload }));
      this.decode();
      reason = this.answer?.id === id ? this.answer.rejection : this.obstacle;
    }
    return reason === undefined ? { ok: true } : { ok: false, reason };
  }

  private checkControls(controls: unknown): Payload {
    const { schema, check } = this.host.world.game;
    if (schema.controls) return check.controls(controls);
    throw new TypeError('The game has no controls');
  }

  private sendControls(payload: Payload | undefined): void {
    if (payload && !this.obstacle) this.transmit({ kind: 'controls', id: ++this.lastControls, payload });
  }

  control(controls: unknown): void {
    this.sendControls(this.checkControls(controls));
  }

  hold(controls: unknown): void {
    this.held = controls === undefined ? undefined : this.checkControls(controls);
  }

  beforeTick(): void {
    this.sendControls(this.held);
  }

  think(): void {
    const bot = (this.bot ??= { eventsHeard: this.events.length, runner: this.makeBot() });
    const unheard = this.events.slice(bot.eventsHeard);
    bot.eventsHeard += unheard.length;
    for (const { name, payload } of unheard) bot.runner.hear(name, payload);
    bot.runner.think();
    this.held = bot.runner.controls ?? this.held;
    if (bot.runner.isLeaving && !this.obstacle) this.leave();
  }

  private makeBot(): BotRunner {
    const { host, player } = this;
    const { game, origin } = host.world.data;
    if (!game.rules.bot) throw new Error('The game has no bot. Add `bot` to its rules');
    const seat: BotSeat = {
      player,
      options: origin.options,
      level: origin.level,
      time: () => host.world.now,
      state: () => this.state,
      mine: (state) => ownRows(game.schema, state, player),
      send: (name, payload) => this.send(name, payload),
      checkControls: (controls) => this.checkControls(controls),
    };
    return new BotRunner(game.rules, seat, host.newSeed());
  }

  rename(name: string): void {
    const { player } = this;
    const { guest } = this.host.world.data.roster.get(player);
    this.host.act((world) => handleCommand(world, { type: 'rename', world: world.key, player, name, guest }));
  }

  setParty(party: number | undefined): void {
    this.host.act((world) => handleCommand(world, { type: 'party', world: world.key, player: this.player, party }));
  }

  away(): void {
    const { keep, holdMs } = this.host.world.game.schema.seats;
    if (!keep) this.stopHoldingSeat ??= this.host.clock.after(holdMs, () => this.leave());
    this.setPresence(false);
  }

  back(): void {
    this.stopHoldingSeat?.();
    this.stopHoldingSeat = undefined;
    const { host, account, player } = this;
    if (host.world.data.roster.players.get(player)?.lacksSaved) {
      const stored = this.accounts.handOver(host, account);
      host.act((world) => lendSaved(world, player, stored));
    }
    this.setPresence(true);
  }

  private setPresence(connected: boolean): void {
    this.host.act((world) =>
      handleCommand(world, { type: 'presence', world: world.key, player: this.player, connected, isGone: !connected }),
    );
  }

  leave(): void {
    this.host.act((world) => world.run({ kind: 'leave', player: this.player }));
  }
}
