import { test } from 'vitest';
import { serverProcess } from '../support/process/servers.js';
import { sql } from '../support/stored.js';
import { caravan } from './caravan.js';
import { realm } from './realm.js';
import { CHAOS_FLAGS, CHAOS_TIMEOUT, chaosKills, runChaos } from './run.js';

test.for([
  ['caravan', caravan, 10],
  ['realm', realm, 6],
])('%s loses nothing through kills of its server and hosts', CHAOS_TIMEOUT, async ([, make, kills]) => {
  const cast = make();
  const server = await serverProcess(...CHAOS_FLAGS, '--games', cast.folder, '--hosts', '2');
  await runChaos(cast, [server], (text) => sql(server.data, text), chaosKills(kills));
});
