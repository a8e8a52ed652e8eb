import type { Player } from '../../game/schema/field.js';
import { copyValue, initialValue } from '../../game/schema/values.js';
import { type LoadedGame, type LooseRules, rejectionIn } from './loaded-game.js';
import type { Step } from './step.js';
import { worldApi } from './world-api.js';
import { type Origin, WorldState } from './world-state.js';

/** Passes on what game code returned, unless it shows the code to be asynchronous. */
export function synchronous<Result>(result: Result): Result {
  if (!(result instanceof Promise)) return result;
  result.catch(() => {});
  throw new TypeError('Rules must be synchronous, but one returned a promise. Use world.call to reach the outside');
}

/** Runs a game's rules over a world's data, one step at a time. It knows no clock, wire or store. */
export class Simulation {
  readonly world: object;
  private readonly rules: LooseRules;

  /** A world on which nothing has happened. Its first step is `start`. */
  static create(game: LoadedGame, origin: Origin): Simulation {
    const data = new WorldState(game, origin);
    const [globals] = data.tables.tables;
    globals.insert(0, Object.values(globals.layout.schema.fields).map(initialValue));
    data.tables.settle();
    data.keepHistory();
    const simulation = new Simulation(data);
    simulation.openResources({});
    return simulation;
  }

  constructor(readonly data: WorldState) {
    this.rules = data.game.rules;
    this.world = worldApi(data);
  }

  /** Loads the resources that were saved, and creates the others. */
  openResources(saved: Readonly<Record<string, Uint8Array>>): void {
    for (const [name, resource] of Object.entries(this.rules.resources ?? {})) {
      const open = (): unknown =>
        saved[name] ? resource.load(new Uint8Array(saved[name]), this.world) : resource.create(this.world);
      this.data.resources.set(name, synchronous(this.data.reading(open)));
    }
  }

  /** A resource that cannot be disposed of is only reported: its world has ended, or lives on in another copy. */
  dispose(): void {
    const open = [...this.data.resources];
    this.data.resources.clear();
    for (const [name, value] of open) {
      try {
        this.rules.resources?.[name].dispose?.(value);
      } catch (error) {
        console.error(`resources.${name}.dispose failed:`, error);
      }
    }
  }

  /** Returns the reason if the rules rejected the step. After an exception, the world is in no state to go on. */
  apply(step: Step): string | undefined {
    const { data } = this;
    if (!data.game.schema.tickMs && step.kind !== 'wait' && step.kind !== 'start') data.tick++;
    const { readOnly } = data.tables;
    data.tables.readOnly = false;
    let result: unknown;
    try {
      result = this.dispatch(step);
      data.tables.settle();
    } finally {
      data.tables.readOnly = readOnly;
    }
    if (step.kind === 'tick' || step.kind === 'start') {
      data.settledTime = data.time;
      for (const history of data.history.values()) history.record(data.time);
    }
    return rejectionIn(result);
  }

  /** Runs one rule, and then unseats whomever it kicked. */
  run(rule: () => unknown): unknown {
    const { data } = this;
    if (data.ended !== undefined) return undefined;
    const result = synchronous(rule());
    for (const [player, reason] of data.kicks) if (data.ended === undefined) this.unseat(player as Player, reason);
    return result;
  }

  // Each payload is checked again here, which gives the rules a copy that they cannot change the journal through.
  private dispatch(step: Step): unknown {
    const { data, rules, world } = this;
    const { check } = data.game;
    switch (step.kind) {
      case 'start':
        return this.run(() => rules.start?.(world));
      case 'tick':
        data.tick++;
        data.time += data.game.schema.tickMs ?? 0;
        this.fireTimers(data.time);
        if (rules.step) {
          for (const player of data.roster.players.keys()) {
            const controls = step.controls.get(player);
            this.run(() => rules.step?.(world, player as Player, controls && check.controls(controls)));
          }
        }
        return this.run(() => rules.tick?.(world));
      case 'wait':
        this.fireTimers(step.until);
        data.time = step.until;
        return undefined;
      case 'join': {
        const player = data.roster.add(step.person, check.saved(step.saved));
        return this.run(() => rules.join?.(world, player, check.profile(step.profile)));
      }
      case 'leave':
        return this.run(() => this.unseat(step.player as Player));
      case 'lag':
        data.roster.get(step.player).lagMs = step.ms;
        return undefined;
      case 'presence':
        data.roster.get(step.player).connected = step.connected;
        return this.run(() => (step.connected ? rules.back : rules.away)?.(world, step.player as Player));
      case 'rename':
        Object.assign(data.roster.get(step.player), { name: step.name, guest: step.guest });
        return this.run(() => rules.renamed?.(world, step.player as Player));
      case 'input':
        return this.run(() =>
          rules.on?.[step.name](world, step.player as Player, check.input(step.name, step.payload)),
        );
      case 'server':
        return this.run(() => rules.onServer?.[step.name](world, check.serverInput(step.name, step.payload)));
      case 'result': {
        const call = data.calls.get(step.call);
        if (!call) throw new RangeError(`Call ${step.call} is not open`);
        data.calls.delete(call.id);
        const outcome = { call: call.id, request: copyValue(call.request), ...copyValue(step.outcome) };
        return this.run(() => rules.onResult?.[call.name](world, outcome));
      }
    }
  }

  private fireTimers(until: number): void {
    const { data } = this;
    for (let timer = data.timers.takeDue(until); timer; timer = data.timers.takeDue(until)) {
      const { name, key, due, data: payload } = timer;
      if (!data.game.schema.tickMs) data.tick++;
      data.time = Math.max(data.time, due);
      this.run(() => this.rules.onTimer?.[name](this.world, payload, key));
    }
  }

  private unseat(player: Player, kicked?: string): void {
    const { data } = this;
    synchronous(this.rules.leave?.(this.world, player));
    for (const table of data.tables.tables) for (const row of [...table.rowsOf(player)]) table.remove(row.handle);
    data.roster.remove(player);
    data.kicks.delete(player);
    data.departures.push({ player, kicked });
  }
}
