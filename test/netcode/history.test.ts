import { defineGame, t } from 'tickwell';
import { expect, test } from 'vitest';
import { LoadedGame } from '../../src/world/engine/loaded-game.js';
import { Simulation } from '../../src/world/engine/simulation.js';
import { decodeStored, encodeStored } from '../../src/world/journal/records.js';
import { restoreSnapshot, takeSnapshot } from '../../src/world/journal/snapshot.js';

const game = new LoadedGame(
  defineGame({
    id: 'past',
    name: 'Past',
    tickMs: 40,
    seats: { max: 1 },
    space: { width: 100, height: 100 },
    tables: { rows: t.table({ x: t.x(), y: t.y(), tags: t.list(t.int()) }) },
    lagCompensation: ['rows'],
    inputs: { stir: {} },
  }).rules({
    on: {
      stir({ tables: { rows }, random }) {
        const row = rows.size ? random.pick([...rows]) : undefined;
        if (!row || random.int(0, 2) === 0) rows.add({ x: 0, y: random.float(0, 99), tags: [] });
        else if (random.int(0, 3) === 0) rows.remove(row);
        else row.tags.push(1);
      },
    },
    tick({ tables }) {
      for (const row of tables.rows) if (row.id % 2) row.x += 1;
    },
  }),
  'test',
);

test('the past is part of a snapshot, so a recovered world looks back on the same', () => {
  const original = Simulation.create(game, { seed: new Uint8Array(32), options: {}, level: {} });
  original.apply({ kind: 'start' });
  original.apply({ kind: 'join', person: { account: 1, name: '', guest: true }, profile: {}, saved: {} });
  const past = ({ world }) => [...world.asSeenBy(1).tables.rows];
  let recovered = restoreSnapshot(game, decodeStored(encodeStored(takeSnapshot(original))), {});
  for (let i = 0; i < 300; i++) {
    const steps = [
      { kind: 'input', player: 1, name: 'stir', payload: {} },
      { kind: 'lag', player: 1, ms: (i * 37) % 501 },
      { kind: 'tick', controls: new Map() },
    ];
    for (const run of [original, recovered]) run.apply(steps[i % 3]);
    if (i % 7 === 0) recovered = restoreSnapshot(game, decodeStored(encodeStored(takeSnapshot(recovered))), {});
    expect(past(recovered)).toEqual(past(original));
  }
  expect(past(original).length).toBeGreaterThan(5);
});
