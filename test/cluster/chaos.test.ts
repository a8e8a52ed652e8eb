import { test } from 'vitest';
import { caravan } from '../chaos/caravan.js';
import { realm } from '../chaos/realm.js';
import { CHAOS_FLAGS, CHAOS_TIMEOUT, chaosKills, runChaos } from '../chaos/run.js';
import { clustersForFile } from './setup.js';

const newCluster = clustersForFile();

test.for([
  ['caravan', caravan, 6],
  ['realm', realm, 4],
])('%s loses nothing through failovers', CHAOS_TIMEOUT, async ([, make, kills], context) => {
  const cast = make();
  const { start, sql } = await newCluster(context, [...CHAOS_FLAGS, '--games', cast.folder, '--lease-ms', '2000']);
  await runChaos(cast, [await start('a'), await start('b'), await start('c')], sql, chaosKills(kills));
});
