import { expect, test } from 'vitest';
import { hosted } from '../../../test/support/in-memory/hosted.js';
import { defineGame, t } from '../../game/index.js';

const counter = defineGame({
  id: 'counter',
  name: 'Counter',
  seats: { max: 2 },
  globals: { count: t.int() },
  inputs: { add: {} },
}).rules({
  on: { add: ({ globals }) => void globals.count++ },
  adapters: {
    '/feed': {
      open(client) {
        // A message that waited while its client was seated comes as early as this.
        client.send('add');
        return { receive: () => client.send('add') };
      },
      broadcast: ({ globals }) => String(globals.count),
    },
  },
});

test('a world with no ticks and no spectators broadcasts a change that comes with its first client', async () => {
  const world = await hosted(counter);
  const link = world.link(world.seat(), '/feed');
  await world.clock.run(100);
  link.send('');
  await world.clock.run(100);
  expect(world.reports.flatMap((report) => (report.type === 'broadcast' ? report.data : []))).toEqual(['1', '2']);
});
