import { test } from 'vitest';
import { LASTING_GAMES } from '../fixtures/lasting-games/index.js';
import { SCENARIOS, SETTINGS } from '../lasting/scenarios.js';
import { serverHere, sessionOn } from '../support/process/servers.js';
import { clustersForFile } from './setup.js';

const newCluster = clustersForFile();

test.for(Object.entries(SCENARIOS))('%s work across nodes as on one server', async ([, scenarios], context) => {
  const { url: database, nats } = await newCluster(context);
  const settings = { ...SETTINGS, games: [LASTING_GAMES], database, nats: [nats.url], hosts: 1, leaseMs: 60_000 };
  const nodes = await Promise.all(['a', 'b'].map((nodeName) => serverHere({ ...settings, nodeName })));
  const gateway = await serverHere({ ...settings, nodeName: 'gateway', role: 'gateway' });
  const all = [...nodes, gateway];
  let turn = 0;
  for (const [name, scenario] of Object.entries(scenarios)) {
    const sessions = [];
    const session = async (options) => sessions[sessions.push(await sessionOn(all[turn++ % all.length], options)) - 1];
    await scenario({ server: all[turn % all.length], session }).catch((cause) => {
      throw new Error(`Not so: ${name}\n${all.map((node) => node.log()).join('\n')}`, { cause });
    });
    for (const each of sessions) each.close();
  }
});
