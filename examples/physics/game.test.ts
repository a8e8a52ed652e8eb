import { restoreWorld, startWorld } from 'tickwell/testing';
import { expect, test } from 'vitest';
import tumbler from './game.js';

test('a world restored at any moment moves exactly like the first, as crates come and go', async () => {
  const run = await startWorld(tumbler);
  const ada = run.join();
  for (let i = 0; i < 26; i++) {
    ada.send('drop', { x: (i % 7) - 3 });
    run.advance(500);
    const copy = restoreWorld(tumbler, run.save());
    for (const each of [run, copy]) each.advance(4500);
    expect(copy.state).toEqual(run.state);
  }
  expect(run.state.crates).toHaveLength(23);
});

test('the drum takes 100 crates', async () => {
  const run = await startWorld(tumbler);
  const ada = run.join();
  while (run.state.crates.length < 100) ada.send('drop', { x: 0 });
  expect(ada.send('drop', { x: 0 })).toEqual({ ok: false, reason: 'The drum is full' });
  run.tick(20);
  await run.checkDeterminism();
});
