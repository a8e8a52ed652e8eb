import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { gather, steerAll } from '../clients/crowd.js';
import { connectGuest, counter } from '../clients/tickwell.js';
import { cpuOf, mainCpuOf, onSite, ownCpuOf } from './site.js';

const WARM_UP_MS = 8000;
const WINDOW_MS = 10_000;
const GAME = fileURLToPath(new URL('../servers/tickwell-game.js', import.meta.url));

async function busBytesOf({ url }) {
  const text = await (await fetch(`${url}/metrics`)).text();
  return Number(/^tickwell_bus_sent_bytes_total (\S+)/m.exec(text)?.[1] ?? 0);
}

/**
 * Each process's share of a core under a load. `spread` has the number of players on each gateway. If it is empty, one
 * server stands alone on PostgreSQL. Spectators are spread evenly.
 */
export function costs(load, spread, spectators = 0) {
  const source = `import { gameFor } from ${JSON.stringify(GAME)};\nexport default gameFor(${JSON.stringify(load)});\n`;
  return onSite(source, async ({ start, postgres, nats }) => {
    const host = await start(spread.length ? 'host' : undefined);
    const fronts = [];
    for (const _ of spread) fronts.push(await start('gateway'));
    const frontsOfPlayers = spread.flatMap((count, i) => Array(count).fill(fronts[i]));
    let frames = 0;
    let world;
    const meter = { frame: () => frames++, bytes() {} };
    const players = await gather(load.worlds * load.players, async (i) => {
      const client = await counter({ url: (frontsOfPlayers[i] ?? host).url }, meter);
      world = await client.join();
      return client;
    });
    const watchers = await gather(spectators, async (i) => {
      const connection = await connectGuest({ url: fronts[i % fronts.length].url }, { binary: meter.frame });
      await connection.ask('join', { world, spectate: true });
      return connection;
    });
    const stop = steerAll(players, load, { sends: 0 });
    const read = async () => ({
      at: performance.now(),
      frames,
      worlds: cpuOf(host.pid) - ownCpuOf(host.pid),
      node: ownCpuOf(host.pid),
      relay: mainCpuOf(host.pid),
      ...fronts.map(({ pid }) => cpuOf(pid)),
      nats: cpuOf(nats.pid()),
      postgres: cpuOf(postgres.pid()),
      toGateways: await busBytesOf(host),
      toHost: (await Promise.all(fronts.map(busBytesOf))).reduce((sum, bytes) => sum + bytes, 0),
    });
    await sleep(WARM_UP_MS);
    const before = await read();
    await sleep(WINDOW_MS);
    const after = await read();
    stop();
    for (const client of [...players, ...watchers]) client.close();
    const seconds = (after.at - before.at) / 1000;
    const perSecond = Object.fromEntries(Object.keys(after).map((key) => [key, (after[key] - before[key]) / seconds]));
    const hz = perSecond.frames / (players.length + spectators);
    return { ...perSecond, hz, gateways: fronts.map((_, i) => perSecond[i]) };
  });
}
