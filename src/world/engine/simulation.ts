import type { Player } from '../../game/schema/field.js';
import { copyValue, initialValue, type Payload } from '../../game/schema/values.js';
import { MAX_ROWS } from '../../game/tables/table-set.js';
import { sortByKey } from '../../game/tables/undo-log.js';
import { type LoadedGame, type LooseRules, rejectionIn, synchronous } from './loaded-game.js';
import { ownWork } from './own-work.js';
import { Savepoint } from './savepoint.js';
import { isRefusable, type Step } from './step.js';
import { MAX_OPEN_CALLS, worldApi } from './world-api.js';
import { type Origin, WorldState } from './world-state.js';

/** Results that wait for mended rules. Past this, the oldest are dropped. */
export const MAX_KEPT_RESULTS = 4 * MAX_OPEN_CALLS;

const REHEARSED = Symbol();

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
      this.step = this.onPartFailed = undefined;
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
    if (!schema.tickMs && step.kind !== 'wait' && step.kind !== 'start') data.tick++;
    switch (step.kind) {
      case 'start':
        return this.run(() => rules.start?.(world));
      case 'wait':
        this.fireTimers(step.until);
        data.time = step.until;
        return undefined;
      case 'join': {
        const player = data.roster.add(step.person, check.saved(step.saved), step.kept);
        return this.run(() => rules.join?.(world, player, check.profile(step.profile)));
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
        return this.run(() =>
          rules.on?.[step.name](world, step.player as Player, check.input(step.name, step.payload)),
        );
      case 'server':
        return this.run(() => rules.onServer?.[step.name](world, check.serverInput(step.name, step.payload)));
      case 'result': {
        const call = data.openCall(step.call);
        data.calls.delete(call.id);
        data.undo.add(() => sortByKey(data.calls.set(call.id, call)));
        const outcome = { call: call.id, request: copyValue(call.request), ...copyValue(step.outcome) };
        return this.run(() => rules.onResult?.[call.name](world, outcome));
      }
    }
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
    if (data.timers.nextDue <= data.time) this.fireTimers(data.time);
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

  private fireTimers(until: number): void {
    const { data, running } = this;
    for (let timer = data.timers.takeDue(until); timer; timer = data.timers.takeDue(until)) {
      const { name, key, due, data: payload } = timer;
      if (!data.game.schema.tickMs) data.tick++;
      data.time = Math.max(data.time, due);
      running.part = 'timer';
      running.timer = name;
      this.run(() => this.rules.onTimer?.[name](this.world, copyValue(payload), key));
    }
  }

  private unseat(player: Player, kicked?: string): void {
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
    data.roster.remove(player);
    data.kicks.delete(player);
    data.departures.push({ player, kicked });
  }
}
