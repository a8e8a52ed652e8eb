import { startWorld } from 'tickwell/testing';
import { expect, test } from 'vitest';
import snake from './rules.js';

test('the bot finds food and keeps clear of the walls and itself', async () => {
  const run = await startWorld(snake);
  const client = run.join();
  for (let move = 0; move < 1000 && client.state.body.length < 8; move++) {
    client.think();
    run.tick();
  }
  expect([client.state.body.length, client.events]).toEqual([8, []]);
});
