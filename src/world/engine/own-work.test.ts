import { expect, test } from 'vitest';
import { defineGame, t } from '../../game/index.js';
import { restoreSnapshot, takeSnapshot } from '../journal/snapshot.js';
import { FrameBuilder } from '../replication/frame-builder.js';
import { LoadedGame } from './loaded-game.js';
import { ownWorkFlag } from './own-work.js';
import { Simulation } from './simulation.js';

test("the watchdog's time limit holds for all of a game's code, and not for the work on its rows", () => {
  const seen: Record<string, Set<number>> = {};
  const note = (what: string) => void (seen[what] ??= new Set()).add(ownWorkFlag[0]);
  const box = { create() {}, load: () => note('load'), save: () => note('save') ?? new Uint8Array(1) };
  const rules = defineGame({
    id: 'count',
    name: 'Count',
    seats: { max: 1 },
    space: { width: 9, height: 9, region: 3 },
    globals: { n: t.int() },
  }).rules({ resources: { box }, upgrade: () => note('upgrade'), spectatorView: () => note('view') });
  const game = new LoadedGame(rules, 'test');
  const snapshot = takeSnapshot(Simulation.create(game, { seed: new Uint8Array(32), options: {}, level: {} }));
  const timers = { [Symbol.iterator]: () => note('timers') ?? [].values() };
  const simulation = restoreSnapshot(game, { ...snapshot, timers }, {}, true);
  const { tables } = simulation.data;
  for (const method of ['settle', 'takeChanged']) tables[method] = () => note(method);
  simulation.apply({ kind: 'start' });
  const frames = new FrameBuilder(simulation, 0);
  frames.watch(0);
  frames.writeFrame([]);
  const [games, own] = [new Set([0]), new Set([1])];
  expect(seen).toEqual({
    save: games,
    load: games,
    upgrade: games,
    view: games,
    timers: own,
    settle: own,
    takeChanged: own,
  });
});
