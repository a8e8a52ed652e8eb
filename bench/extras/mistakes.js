// What it costs that steps can be undone: when a player makes them throw, and when nothing does.
import { UndoLog } from '../../dist/game/tables/undo-log.js';
import { LIMITS } from '../../dist/lobby/limits/limit-table.js';
import { LoadedGame } from '../../dist/world/engine/loaded-game.js';
import { Simulation } from '../../dist/world/engine/simulation.js';
import { LOADS, SENDS_PER_SECOND } from '../game/loads.js';
import { HZ } from '../game/rules.js';
import { fixed, percent, resultsTable } from '../harness/report.js';
import { series } from '../harness/series.js';
import { SERVERS } from '../harness/servers.js';
import { gameFor } from '../servers/tickwell-game.js';

const WARMUP_TICKS = 200;
const TICKS = 1000;

export async function throwingInputs(settings) {
  const throwsPerSecond = LIMITS.inputsPerSecond.byDefault - SENDS_PER_SECOND;
  const loads = [LOADS.room, { ...LOADS.room, name: 'throwing', throwsPerSecond }];
  const results = await series(
    loads.map((load) => [load, SERVERS.tickwell]),
    settings,
  );
  const { hz, undonePerSecond, cpuMsPerTick, gapMs } = results.throwing.tickwell;
  console.log(resultsTable(results));
  console.log(`The world ran at ${fixed(hz, 1)} Hz, while ${fixed(undonePerSecond, 0)} steps a second were undone.`);
  return { hz, undonePerSecond, cpuMsPerTick, gapMs };
}

/** A load's worlds, with their players seated. Without `undoes`, they take no savepoint and note no change. */
function worldsOf(game, load, undoes) {
  return Array.from({ length: load.worlds }, (_, index) => {
    const simulation = Simulation.create(game, { seed: new Uint8Array(32).fill(index), options: {}, level: {} });
    const { data } = simulation;
    if (!undoes) {
      data.savepoint = () => {};
      // The step turns its own log on, and the tables keep the one that stays off.
      data.undo = new UndoLog();
    }
    simulation.apply({ kind: 'start' });
    for (let account = 1; account <= load.players; account++)
      simulation.apply({ kind: 'join', person: { account, name: '', guest: true }, profile: {}, saved: {} });
    return simulation;
  });
}

/** The milliseconds that undoing adds to a tick of all of a load's worlds. Two sets of them tick by turns. */
function addedMs(load) {
  const game = new LoadedGame(gameFor(load), 'bench');
  const sets = [true, false].map((undoes) => worldsOf(game, load, undoes));
  const anywhere = () => ({ x: Math.floor(Math.random() * load.width), y: Math.floor(Math.random() * load.height) });
  const targets = Array.from({ length: load.players }, anywhere);
  const spent = [0, 0];
  for (let tick = -WARMUP_TICKS; tick < TICKS; tick++) {
    const controls = new Map();
    for (const i of targets.keys()) {
      if (Math.random() >= SENDS_PER_SECOND / HZ) continue;
      if (Math.random() < load.retarget) targets[i] = anywhere();
      controls.set(i + 1, targets[i]);
    }
    for (const set of tick % 2 ? [0, 1] : [1, 0]) {
      const start = performance.now();
      for (const simulation of sets[set]) {
        simulation.apply({ kind: 'tick', controls });
        simulation.data.tables.takeChanged({ take() {} });
      }
      if (tick >= 0) spent[set] += performance.now() - start;
    }
  }
  return (spent[0] - spent[1]) / TICKS;
}

/** Two runs of a whole server differ by more than this costs, so it is timed alone, and set against such a run. */
export async function undoCost(settings) {
  const loads = Object.values(LOADS);
  const results = await series(
    loads.map((load) => [load, SERVERS.tickwell]),
    settings,
  );
  const figures = {};
  for (const load of loads) {
    const [ms, whole] = [addedMs(load), results[load.name].tickwell.cpuMsPerTick];
    figures[load.name] = { ms, share: ms / whole };
    console.log(`${load.name}: ${fixed(ms, 3)} of ${fixed(whole, 1)} ms a tick, or ${percent(ms / whole, 1)}`);
  }
  return figures;
}
