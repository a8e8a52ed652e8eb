// The most players that hold the full rate in one world, at the density of `field`.
import { fieldOf } from '../game/loads.js';
import { HZ } from '../game/rules.js';
import { clientsAreLimit, describeRun, fixed, percent, table } from '../harness/report.js';
import { measure, WrongState } from '../harness/run.js';
import { OVER_UDP, SERVERS } from '../harness/servers.js';

const FIRST = 500;
const GRAIN = 25;
const MOST = 8000;
const MAX_TRIES = 8;
/** The share of ticks, frames and inputs that must happen. */
const ENOUGH = 0.97;

const CONTENDERS = {
  'tickwell-websocket': SERVERS.tickwell,
  'tickwell-udp': OVER_UDP,
  colyseus: SERVERS.colyseus,
};

/** What kept a run from holding the rate, if anything did. */
function limitOf(result) {
  const { hz, framesPerSecond, sentShare, starved, offLink, serverCore } = result;
  if (Math.min(hz / HZ, framesPerSecond / HZ, sentShare) >= ENOUGH && !starved && !offLink) return undefined;
  if (clientsAreLimit(result)) return serverCore > 0.9 ? 'both cores' : "the clients' core";
  return offLink ? 'clients fell back to WebSocket' : 'the server';
}

/** Doubles until `attempt(players)` gives a `limit`, and then halves the difference, down to 5%. */
export async function search(attempt) {
  let held = { players: 0 };
  let failed;
  for (let players = FIRST, tries = 0; tries < MAX_TRIES; tries++) {
    const outcome = { players, ...(await attempt(players)) };
    if (outcome.limit) failed = outcome;
    else held = outcome;
    if (failed ? failed.players - held.players <= Math.max(GRAIN, held.players / 20) : players >= MOST) break;
    players = failed ? GRAIN * Math.round((held.players + failed.players) / 2 / GRAIN) : 2 * players;
  }
  return { held, failed };
}

async function attempt(name, players, settings) {
  try {
    const result = await measure(CONTENDERS[name], fieldOf(players), settings);
    const limit = limitOf(result);
    console.error(`${name}, ${players} players, ${limit ? 'not held' : 'held'}: ${describeRun(result)}`);
    return { limit, result };
  } catch (error) {
    if (error instanceof WrongState) throw error;
    const [reason] = error.message.split('\n');
    console.error(`${name}, ${players} players, not held: ${reason}`);
    return { limit: `the run failed (${reason})` };
  }
}

export async function capacity(settings) {
  const figures = {};
  const rows = [];
  for (const [name, server] of Object.entries(CONTENDERS)) {
    if (!settings.servers.includes(server.client)) continue;
    const { held, failed } = await search((players) => attempt(name, players, settings));
    const { gapMs, serverCore, clientCore } = held.result ?? {};
    const limit = failed?.limit ?? 'the end of the search';
    figures[name] = { players: held.players, failedAt: failed?.players, limit };
    const cores = held.result ? `${percent(serverCore)}, ${percent(clientCore)}` : '-';
    rows.push([name, held.players, fixed(gapMs?.p99, 1), cores, failed?.players ?? '-', limit]);
  }
  console.log(table(['Server', 'Players', 'p99 gap ms', "Server's core, clients'", 'Not held at', 'Limit'], rows));
  console.log(`A size holds if, in one run, ${percent(ENOUGH)} of the ticks, frames and inputs that are due happen.`);
  return figures;
}
