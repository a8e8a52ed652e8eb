import { expect, test } from 'vitest';
import { mindOf } from '../../test/rig/bot-mind.js';
import { hosted } from '../../test/rig/hosted.js';
import snake from './rules.js';

test('the bot finds food and keeps clear of the walls and itself', async () => {
  const rig = await hosted(snake);
  const client = rig.join();
  const think = mindOf(snake, client);
  for (let move = 0; move < 1000 && client.rows('body').length < 8; move++) {
    think();
    rig.tick();
  }
  expect([client.rows('body').length, client.events]).toEqual([8, []]);
});
