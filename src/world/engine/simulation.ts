import type { FailedTransfer } from '../../game/api/mail.js';
import type { Player } from '../../game/schema/field.js';
import { copyValue, initialValue, type Payload } from '../../game/schema/values.js';
import { MAX_ROWS } from '../../game/tables/table-set.js';
import { sortByKey } from '../../game/tables/undo-log.js';
import type { Transfer } from './letters.js';
import { cutReason, type LoadedGame, type LooseRules, rejectionIn, synchronous } from './loaded-game.js';
import { arrivalOf } from './mail-api.js';
import { ownWork } from './own-work.js';
import { Savepoint } from './savepoint.js';
import { BOT_ACCOUNT, isBot, isRefusable, type Newcomer, type Step } from './step.js';
import { MAX_OPEN_CALLS, worldApi } from './world-api.js';
import { type Origin, WorldState } from './world-state.js';

/** Results that wait for mended rules. Past this, the oldest are dropped. */
export const MAX_KEPT_RESULTS = 4 * MAX_OPEN_CALLS;

const REHEARSED = Symbol();
/** The steps that are no tick of a world without `tickMs`. */
const UNCOUNTED: readonly Step['kind'][] = ['start', 'wait', 'clock', 'party', 'saved'];

/** The part of a step that is running, or that threw. */
export interface Running {
  /** `controls` is the game's `step` with a player's controls, and `checks` are the engine's, after the rules. */
  part: 'own' | 'timer' | 'controls' | 'step' | 'leave' | 'checks';
  player: number;
  timer: string;
}

/** Hears of a part of a step that threw and was undone alone. It answers with the step as it now goes on. */
export type OnPartFailed = (error: unknown, step: Step) => Step;

/** Runs a game's rules over a world's data, one step at a time. It knows no clock, wire or store. */
export class Simulation {
  readonly world: object;
  readonly running: Running = { part: 'own', player: 0, timer: '' };
  /** The operator's limit. No rule can catch its error, so a journal replays the same whatever it is. */
  maxRows = Infinity;
  /** Set where each tick's controls have just passed their check, and so need only be copied. */
  trustsControls = false;
  private readonly rules: LooseRules;
  private step: Step | undefined;
  private onPartFailed: OnPartFailed | undefined;

  /** A world on which nothing has happened. Its first step is `start`. */
  static create(game: LoadedGame, origin: Origin): Simulation {
    const data = new WorldState(game, origin);
    const [globals] = data.tables.tables;
    globals.insert(0, Object.values(globals.layout.schema.fields).map(initialValue));
    data.tables.settle();
    data.keepHistory();
    const simulation = new Simulation(data);
    data.resources.open({}, simulation.world);
    return simulation;
  }

  constructor(readonly data: WorldState) {
    this.rules = data.game.rules;
    this.world = worldApi(data);
  }

  dispose(): void {
    this.data.resources.dispose();
  }

  /**
   * Returns the reason if the rules rejected the step. If they throw, the step is undone and the error passed on. With
   * `onPartFailed`, each player's controls and each `leave` can fail alone, which costs a savepoint for each. With
   * `look`, the step is only rehearsed: that sees its result, and then it is undone.
   */
  apply(step: Step, onPartFailed?: OnPartFailed, look?: () => void): string | undefined {
    const { data } = this;
    const { tables, undo } = data;
    const { readOnly, rows } = tables;
    const savepoint = new Savepoint(data);
    let rejection: string | undefined;
    this.step = step;
    this.onPartFailed = onPartFailed;
    this.running.part = 'own';
    this.actFor(isRefusable(step));
    data.earlierEvents = data.isRefusable ? 0 : data.events.length;
    tables.readOnly = false;
    undo.isOn = true;
    try {
      rejection = rejectionIn(step.kind === 'tick' ? this.tick(step.controls) : this.dispatch(step));
      if (data.ended !== undefined && data.transfers.size) this.sendOnAll();
      this.running.part = 'checks';
      this.limitRows(rows);
      if (look) {
        look();
        throw REHEARSED;
      }
      ownWork(this.settle);
    } catch (error) {
      ownWork(() => savepoint.rollBack());
      data.resources.restore(this.world);
      if (error !== REHEARSED) throw error;
    } finally {
      undo.close();
      tables.readOnly = readOnly;
      this.step = this.onPartFailed = data.actingFor = undefined;
      data.firingDate = -Infinity;
      this.actFor(false);
    }
    if (step.kind === 'tick' || step.kind === 'start') {
      data.settledTime = data.time;
      if (data.history.size) ownWork(() => this.recordHistory());
    }
    return rejection;
  }

  private recordHistory(): void {
    for (const history of this.data.history.values()) history.record(this.data.time);
  }

  private readonly settle = (): void => this.data.tables.settle();

  /** Runs one rule, and then unseats whomever it kicked. */
  run(rule: () => unknown): unknown {
    return this.data.ended === undefined ? this.afterRule(rule()) : undefined;
  }

  private afterRule(result: unknown): unknown {
    const { data } = this;
    synchronous(result);
    if (data.kicks.size)
      for (const [player, reason] of data.kicks) if (data.ended === undefined) this.unseat(player as Player, reason);
    return result;
  }

  private actFor(someoneRefusable: boolean): void {
    const { data } = this;
    data.isRefusable = someoneRefusable;
    data.tables.maxRows = data.limit(MAX_ROWS);
  }

  private limitRows(before: number): void {
    const { data, maxRows } = this;
    const { rows } = data.tables;
    if (rows > before && rows > data.limit(maxRows))
      throw new RangeError(`Too many rows in one world: the limit is ${maxRows}`);
  }

  /** Runs a part of a step, and returns false if it failed alone. */
  private runPart(part: () => void): boolean {
    const { data, onPartFailed } = this;
    if (!onPartFailed) {
      part();
      return true;
    }
    const step = this.step as Step;
    const savepoint = new Savepoint(data);
    const check = data.tables.touched.checkFromNow();
    try {
      part();
      check();
      return true;
    } catch (error) {
      savepoint.rollBack();
      data.resources.restore(this.world);
      this.step = onPartFailed(error, step);
      return false;
    }
  }

  // Each payload is checked again here, which gives the rules a copy that they cannot change the journal through.
  private dispatch(step: Exclude<Step, { kind: 'tick' }>): unknown {
    const { data, rules, world } = this;
    const { check, schema } = data.game;
    if (step.kind === 'result' && step.skipsRule) return this.keepResult(step);
    if (!schema.tickMs && !UNCOUNTED.includes(step.kind)) data.tick++;
    switch (step.kind) {
      case 'start':
        return this.run(() => rules.start?.(world));
      case 'wait':
        this.fireTimers(step.until);
        data.time = step.until;
        return undefined;
      case 'clock':
        data.setNow(step.now);
        return this.fireTimers(data.time);
      case 'join':
        return this.seat(step);
      case 'arrive':
        return this.arrive(step);
      case 'transfer':
        return this.settleTransfer(step);
      case 'party':
        return data.roster.change(step.player, { party: step.party });
      case 'saved': {
        const { copy } = step;
        const changes = copy && { saved: check.saved(copy.saved), kept: copy.kept, lacksSaved: undefined };
        data.roster.change(step.player, changes ?? { lacksSaved: true });
        return step.skipsRule ? undefined : this.run(() => rules.savedChanged?.(world, step.player as Player));
      }
      case 'leave':
        return this.run(() => this.unseat(step.player as Player));
      case 'lag':
        data.roster.get(step.player).lagMs = step.ms;
        return undefined;
      case 'presence':
        data.roster.change(step.player, { connected: step.connected });
        if (step.skipsRule) return undefined;
        return this.run(() => (step.connected ? rules.back : rules.away)?.(world, step.player as Player));
      case 'rename':
        data.roster.change(step.player, { name: step.name, guest: step.guest });
        return step.skipsRule ? undefined : this.run(() => rules.renamed?.(world, step.player as Player));
      case 'input':
        data.actingFor = data.roster.players.get(step.player)?.account;
        return this.run(() =>
          rules.on?.[step.name](world, step.player as Player, check.input(step.name, step.payload)),
        );
      case 'server':
        return this.run(() =>
          rules.onServer?.[step.name](
            world,
            check.serverInput(step.name, step.payload),
            step.from ? { from: { ...step.from } } : {},
          ),
        );
      case 'returned': {
        const { to, name, payload, reason } = step;
        const is = (game: { id: string }, input: string): boolean => game.id === to.game && input === name;
        return void this.run(() =>
          rules.onReturned?.(world, {
            to: { ...to },
            name,
            payload: copyValue(payload),
            reason: cutReason(reason),
            is,
          }),
        );
      }
      case 'result': {
        const call = data.openCall(step.call);
        data.calls.delete(call.id);
        data.undo.add(() => sortByKey(data.calls.set(call.id, call)));
        const outcome = { call: call.id, request: copyValue(call.request), ...copyValue(step.outcome) };
        return this.run(() => rules.onResult?.[call.name](world, outcome));
      }
    }
  }

  private seat({ person, profile, saved, kept }: Newcomer): unknown {
    const { data } = this;
    const { check, schema } = data.game;
    const player = data.roster.add(person, check.saved(saved), kept, profile);
    if (schema.seats.keep && !isBot(person)) data.effects.push({ kind: 'seat', account: person.account, note: '' });
    return this.run(() => this.rules.join?.(this.world, player, check.profile(profile)));
  }

  private arrive({ newcomers, failure }: Step & { kind: 'arrive' }): void {
    const { data } = this;
    const { lastPlayer } = data.roster;
    if (failure) data.sentBackAfter = lastPlayer;
    try {
      for (const newcomer of newcomers) this.seat(newcomer);
      if (failure)
        this.tellOfFailure(
          data.roster.list.filter((player) => player > lastPlayer),
          failure,
        );
    } finally {
      data.sentBackAfter = Infinity;
    }
  }

  private settleTransfer({ transfer: id, world, refusal, skipsRule }: Step & { kind: 'transfer' }): void {
    const { data, onPartFailed } = this;
    const transfer = data.transfers.get(id);
    if (!transfer) return;
    const players = transfer.players.flatMap(({ player }) =>
      data.roster.players.has(player) ? (player as Player) : [],
    );
    if (refusal === undefined && players.length === transfer.players.length) {
      // No `leave` may fail alone, since all go or none does.
      this.onPartFailed = undefined;
      this.run(() => this.sendOn(transfer, world));
      this.onPartFailed = onPartFailed;
      return;
    }
    data.setTransfer(id, undefined);
    if (!skipsRule) this.tellOfFailure(players, { to: transfer.to, reason: refusal ?? 'One of the players has left' });
  }

  private tellOfFailure(players: Player[], { to, reason }: Omit<FailedTransfer, 'players'>): void {
    this.run(() => this.rules.onTransferFailed?.(this.world, { players, to: { ...to }, reason: cutReason(reason) }));
  }

  private sendOn(transfer: Transfer, world?: number): void {
    const { data } = this;
    const players = transfer.players.filter(({ player }) => data.roster.players.has(player));
    const arrival = players.length > 0 && arrivalOf(data, { ...transfer, players }, world);
    for (const { player } of players) this.unseat(player as Player, undefined, true);
    data.setTransfer(transfer.id, undefined);
    if (arrival) data.effects.push(arrival);
  }

  /** A world that ends can wait for no answer, so those who were to go elsewhere leave at once. */
  private sendOnAll(): void {
    for (const transfer of [...this.data.transfers.values()]) this.sendOn(transfer);
  }

  private keepResult({ call: id, outcome }: Step & { kind: 'result' }): void {
    const { calls } = this.data;
    calls.set(id, { ...this.data.openCall(id), outcome });
    const kept = [...calls.values()].filter((call) => call.outcome);
    if (kept.length > MAX_KEPT_RESULTS) calls.delete(kept[0].id);
  }

  // A tick makes no function, since it would make one for each player in each world.
  private tick(controls: ReadonlyMap<number, Payload>): unknown {
    const { data, rules } = this;
    const { roster } = data;
    const { tickMs } = data.game.schema;
    data.tick++;
    data.time += tickMs ?? 0;
    if (data.timers.nextDue <= data.time || data.timers.nextDate < Infinity) this.fireTimers(data.time);
    const { list } = roster;
    for (let i = 0; rules.step && i < list.length; i++)
      if (roster.list === list || roster.players.has(list[i])) this.stepPlayer(list[i], controls.get(list[i]));
    this.running.part = 'own';
    return data.ended === undefined ? this.afterRule(rules.tick?.(this.world)) : undefined;
  }

  private stepPlayer(player: Player, controls: Payload | undefined): void {
    const { data, running } = this;
    running.player = player;
    if (controls) {
      running.part = 'controls';
      this.actFor(true);
      const isDone = this.onPartFailed
        ? this.applyControlsAlone(player, controls)
        : this.applyControls(player, controls);
      this.actFor(false);
      if (isDone) return;
    }
    running.part = 'step';
    if (data.ended === undefined) this.afterRule(this.rules.step?.(this.world, player, undefined));
  }

  private applyControlsAlone(player: Player, controls: Payload): boolean {
    return this.runPart(() => this.applyControls(player, controls));
  }

  private applyControls(player: Player, controls: Payload): true {
    const { tables, game, ended } = this.data;
    const { rows } = tables;
    if (ended !== undefined) return true;
    const copy = this.trustsControls && game.hasFlatControls ? { ...controls } : game.check.controls(controls);
    this.afterRule(this.rules.step?.(this.world, player, copy));
    this.limitRows(rows);
    return true;
  }

  /** Fires the timers of both kinds that are due by a time of the world's, each at its own moment. */
  private fireTimers(until: number): void {
    const { data, running } = this;
    const { timers } = data;
    const { offset, floor } = data.calendar;
    const now = Math.max(floor, Math.floor(until + offset));
    for (;;) {
      const dateAt = timers.nextDate <= now ? Math.min(until, Math.ceil(timers.nextDate - offset)) : Infinity;
      const timer = dateAt < timers.nextDue ? timers.takeDate(now) : timers.takeDue(until);
      if (!timer) break;
      const { name, key, due, isDate, data: payload } = timer;
      if (!data.game.schema.tickMs) data.tick++;
      data.time = Math.max(data.time, isDate ? dateAt : due);
      data.firingDate = isDate ? due : -Infinity;
      running.part = 'timer';
      running.timer = name;
      this.run(() => this.rules.onTimer?.[name](this.world, copyValue(payload), key));
    }
    data.firingDate = -Infinity;
  }

  private unseat(player: Player, kicked?: string, isTransferred?: boolean): void {
    const { data, running } = this;
    if (this.rules.leave && !this.step?.skipsLeave?.includes(player)) {
      const { isRefusable: wasRefusable } = data;
      const interrupted = { ...running };
      Object.assign(running, { part: 'leave', player });
      this.actFor(false);
      this.runPart(() => synchronous(this.rules.leave?.(this.world, player)));
      this.actFor(wasRefusable);
      Object.assign(running, interrupted);
    }
    for (const table of data.tables.tables)
      for (const row of table.rowsOf(player).toReversed()) table.remove(row.handle);
    const { account } = data.roster.get(player);
    if (data.game.schema.seats.keep && account !== BOT_ACCOUNT) data.effects.push({ kind: 'seat', account });
    data.roster.remove(player);
    data.kicks.delete(player);
    data.departures.push(isTransferred ? { player, isTransferred } : { player, kicked });
  }
}
