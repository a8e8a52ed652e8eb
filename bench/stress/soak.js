import { setTimeout as pause } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { SeededRandom } from '../../dist/game/random.js';
import { Stage } from '../harness/processes.js';
import { censusIn, diskOf } from './holdings.js';
import { CLI, conclude, startServer, until } from './server.js';
import { VISITS } from './visits.js';
import { metric, request, sdkSession } from './wires.js';

// Clients of every kind come, stall, leave and vanish, and worlds come and go. What the server holds at rest after
// that is compared with what it held at rest after a warm-up. Two worlds, with a player each, last through it all.
// With --no-channels, WebRTC offers are made but no data channel is opened.

const number = (usual) => ({ type: 'string', default: String(usual) });
const options = { seconds: number(900), warmup: number(60), clients: number(500), stay: number(10), seed: number(1) };
const { 'no-channels': noChannels, ...numbers } = parseArgs({
  options: { ...options, 'no-channels': { type: 'boolean' } },
}).values;
const plan = Object.fromEntries(Object.entries(numbers).map(([name, text]) => [name, Number(text)]));

const MB = 2 ** 20;
/**
 * How far each figure may rise. A world's timers come and go within a tick, its journal grows between two snapshots,
 * and a library may open a descriptor at its first use.
 */
const ALLOWED = {
  'server heap': 4 * MB,
  'server timers': 4,
  'server sockets': 0,
  'server files': 2,
  'store heap': 2 * MB,
  'host heap': 4 * MB,
  'host timers': 4,
  'host files': 0,
  'host processes': 0,
  'disk files': 0,
  'disk worlds': 0,
  'disk orphans': 0,
  'disk play': 2 * MB,
};
/** A failure that the visits bring on each other, as when one kills the world that another is joining. */
const EXPECTED = /^(join-refused|unknown-world|world-full|disconnected|replaced|killed|finished|empty|busy|left)$/;

const stage = new Stage();
const census = censusIn(stage.folder);
const flags = ['--retain-minutes', 0, '--hosts', 1, '--no-shed-load', '--stuck-ms', 60_000];
const { at, child, data } = await startServer(stage, { flags, env: census.env });
const errors = new Set();
for (const stream of [child.stdout, child.stderr])
  stream.on('data', (text) => {
    for (const line of String(text).match(/^.*(Error|MaxListeners).*$/gm) ?? []) errors.add(line);
  });

const admin = await sdkSession(at);
await admin.signIn('mario', 'Its-aMe');
await stage.start([process.execPath, CLI, 'users', 'role', 'mario', 'admin', '--data', data], {}).ended;
const standing = [];
const residents = [];
for (const game of ['arena', 'snake-pit']) {
  standing.push((await admin.run(game)).id);
  residents.push(await (await sdkSession(at)).join(standing.at(-1)));
}

const clients = [];
for (let i = 0; i < plan.clients; i++) {
  const from = `2001:db8:${i.toString(16)}::1`;
  const { token } = (await request({ ...at, from }, 'POST /api/guests')).json;
  const random = new SeededRandom(new Uint8Array(Uint32Array.of(plan.seed, i, 0, 0, 0, 0, 0, 0).buffer));
  clients.push({ at: { ...at, from, token, adminToken: admin.token, standing }, random });
}

const kinds = Object.keys(VISITS).filter((kind) => !(noChannels && kind.includes('WebRTC')));
const visits = Object.fromEntries(kinds.map((kind) => [kind, 0]));
const failures = {};
let begun = 0;

async function visit({ at, random }, kind, end) {
  const undo = [];
  const stay = () => pause(Math.max(0, Math.min(random.float() * 2000 * plan.stay, end - performance.now())));
  const later = (action) => undo.push(action);
  try {
    await VISITS[kind]({ at, number: ++begun, pick: (items) => random.pick(items), stay, later });
    visits[kind]++;
  } catch ({ code, message }) {
    const name = EXPECTED.test(code) ? code : `${kind}: ${message}`;
    failures[name] = (failures[name] ?? 0) + 1;
  }
  for (const action of undo.reverse()) await action();
}

function churn(seconds) {
  const end = performance.now() + seconds * 1000;
  return Promise.all(
    clients.map(async (client, i) => {
      await pause((i / clients.length) * Math.min(plan.stay, seconds / 2) * 1000);
      let turn = i;
      do await visit(client, kinds[turn++ % kinds.length], end);
      while (performance.now() < end);
    }),
  );
}

const total = async (name) => Object.values(await metric(at, name)).reduce((sum, count) => sum + count, 0);
const holdings = async () => ({ ...(await census.take()), ...diskOf(data) });

/** The holdings once the visitors and their worlds have gone. `isSettled` may ask for more of a wait. */
async function atRest(isSettled = () => true) {
  // A seat is kept for whoever was matched and never came, and the world with it.
  for (const { id } of await admin.worlds()) if (!standing.includes(id)) await admin.kill(id).catch(() => {});
  const hasEmptied = async () =>
    (await total('sessions')) === residents.length + 1 && diskOf(data)['disk worlds'] === standing.length;
  if (!(await until(hasEmptied)))
    conclude(stage, [`Sessions or worlds stayed: ${await total('sessions')} and ${diskOf(data)['disk worlds']}`]);
  let held;
  await until(async () => {
    // The host of replays comes and goes, so it is made to be there.
    await request({ ...at, token: admin.token }, `GET /api/replays/${standing[0]}`);
    await pause(500);
    held = await holdings();
    return isSettled(held);
  }, 40_000);
  return held;
}

const shown = (name, count) => (/heap|rss|play|accounts|folder/.test(name) ? `${(count / MB).toFixed(1)} MB` : count);

await churn(plan.warmup);
const before = await atRest();
const warmedBy = begun;
const reporting = setInterval(async () => {
  const held = await holdings();
  const figures = ['server heap', 'server rss', 'host heap', 'disk folder'].map(
    (name) => `${name} ${shown(name, held[name])}`,
  );
  console.log(
    `${begun - warmedBy} visits, ${await total('sessions')} sessions, ${await total('worlds')} worlds: ${figures.join(', ')}`,
  );
}, 60_000);
await churn(plan.seconds);
clearInterval(reporting);
const leaksIn = (held) => Object.keys(ALLOWED).filter((name) => !(held[name] - before[name] <= ALLOWED[name]));
const after = await atRest((held) => !leaksIn(held).length);

const worlds = (await admin.run('rps')).id - 1;
console.log(
  `${plan.clients} clients made ${begun - warmedBy} visits in ${plan.seconds} s, after ${warmedBy} to warm up`,
);
console.log(`${worlds} worlds were kept in all. Visits that ended well:`, visits, 'Others:', failures);
const [sent, moved] = [await metric(at, 'sent_bytes_total'), {}];
for (const name of Object.keys(before).sort())
  moved[name] = { before: shown(name, before[name]), after: shown(name, after[name]) };
console.table(moved);
conclude(stage, [
  ...leaksIn(after).map((name) => `${name} rose from ${before[name]} to ${after[name]}`),
  ...kinds.filter((kind) => !visits[kind]).map((kind) => `No visit ended well for: ${kind}`),
  ...Object.keys(sent)
    .filter((wire) => !sent[wire] && !(noChannels && wire === 'webrtc'))
    .map((wire) => `Nothing was sent over ${wire}`),
  ...Object.keys(failures).filter((name) => !EXPECTED.test(name)),
  ...residents.filter(({ status }) => status !== 'playing').map(({ world }) => `The player of world ${world} has gone`),
  ...[...errors].map((line) => `The server logged: ${line}`),
]);
