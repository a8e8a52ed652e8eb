import { defineGame } from 'tickwell';
import { expect, test } from 'vitest';
import { hosted } from '../../test/support/in-memory/hosted.js';

const game = defineGame({ id: 'idle', name: 'Idle', tickMs: 40, seats: { max: 2 } }).rules({});

test('a world that is handed over early leaves none of its records waiting in the host', async () => {
  const run = await hosted(game);
  const asked = run.ask('level', { options: {} });
  await run.clock.run(0);
  const level = asked.value;
  // So many worlds tick in two phases, and the records of the first wait for the second.
  for (let world = 2; world <= 140; world++) run.ask('start', { world, id: world, options: {}, level, kept: true });
  await run.clock.run(0);
  for (let world = 2; world <= 25; world++) {
    run.clock.advance(10);
    const { value } = run.ask('release', { world, early: true });
    expect(run.writes.findLast((write) => write.world === world).record.seq).toBe(value.records.at(-1).seq);
  }
});
