// What sleeping worlds cost, and how fast mail and transfers are.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { sql } from 'kysely';
import { connect } from '../../dist/client/node.js';
import { gather } from '../clients/crowd.js';
import { onEachDatabase, withDatabase } from '../harness/databases.js';
import { Stage } from '../harness/processes.js';
import { fixed, table } from '../harness/report.js';
import { ROOT } from '../harness/runtime.js';
import { msOf, percentiles, timed } from '../harness/timed.js';
import { cpuBetween, readCpu, readMemory } from '../harness/usage.js';

const SLEEPERS = Number(process.env.BENCH_WORLDS ?? 100_000);
const FOUNDED_AT_ONCE = 500;
const STARTS = 5;
const WAKES = 300;
const TICK_MS = 40;
const TOWNS = 20;
const VAULTS = 100;
const LETTERS_PER_SECOND = 100;
const FLOODS = [5000, 10_000];
const TIMES = ['p50 ms', 'p99 ms'];
const PATIENCE_MS = 30_000;
const GAMES = { vault: 'vault', turns: "town('turns')", ticks: `town('ticks', ${TICK_MS})` };
const UNLIMITED = ['commands-per-second', 'account-lasting-worlds', 'guest-lasting-worlds', 'max-guest-lasting-worlds'];

/** A server of the games in `lasting-games.js`. It is not pinned to a core, since the clients are all but idle. */
class Server {
  stage = new Stage();
  data = join(this.stage.folder, 'data');
  sessions = [];

  constructor(settings, database) {
    Object.assign(this, { settings, database });
    const from = JSON.stringify(join(ROOT, 'bench/servers/lasting-games.js'));
    this.games = Object.entries(GAMES).map(([id, game]) => {
      const path = join(this.stage.folder, `${id}.js`);
      writeFileSync(path, `import { town, vault } from ${from};\nexport default ${game};\n`);
      return path;
    });
  }

  async until(what, condition) {
    for (const end = performance.now() + PATIENCE_MS; !(await condition()); await pause(10))
      if (performance.now() > end) throw new Error(`Gave up waiting for ${what}\n${this.process.output}`);
  }

  async start(...flags) {
    const { node, cli } = this.settings;
    const own = ['--data', this.data, '--port', '0', '--http-port', '0', '--games', this.games.join()];
    const limits = ['--no-shed-load', ...UNLIMITED.flatMap((name) => [`--${name}`, '0'])];
    this.process = this.stage.start([node.path, cli, 'serve', ...own, ...this.database.flags, ...limits, ...flags], {});
    await this.until('the server', () => this.process.output.includes('Data in ') || this.process.exitCode !== null);
    [this.url] = /http:\/\/127\.0\.0\.1:\d+/.exec(this.process.output) ?? [];
    if (!this.url) throw new Error(`The server ended\n${this.process.output}`);
  }

  async stop() {
    for (const session of this.sessions.splice(0)) session.close();
    this.process.kill();
    await this.process.ended;
  }

  async connect() {
    const session = await connect(this.url, { link: 'websocket', reconnectMs: 0 });
    this.sessions.push(session);
    return session;
  }

  /** Runs `use` with a function that counts rows. */
  counting(use) {
    const counter = (db) => async (rows) =>
      Number((await sql.raw(`select count(*) as n from ${rows}`).execute(db)).rows[0].n);
    return withDatabase(this.database, this.data, (db) => use(counter(db)), { readonly: true });
  }

  static onEachDatabase(settings, use) {
    return onEachDatabase(async (database) => {
      const server = new Server(settings, database);
      try {
        return await use(server);
      } finally {
        for (const session of server.sessions) session.close();
        await server.stage.end();
      }
    });
  }
}

async function send(seat, name, payload) {
  const { ok, reason } = await seat.send(name, payload);
  if (!ok) throw new Error(`${name} failed: ${reason}`);
}

/** The medians of the time to start, and of the memory a few seconds after one player has come. */
async function startUp(server) {
  const runs = [];
  for (let i = 0; i < STARTS; i++) {
    const ms = await msOf(() => server.start());
    await (await server.connect()).play('turns', { key: 'main' });
    await pause(3000);
    const { pssMb, rssMb } = readMemory(server.process.pid);
    runs.push({ ms, mb: pssMb ?? rssMb });
    await server.stop();
  }
  const median = (name) => percentiles(runs.map((run) => run[name])).p50;
  return { ms: median('ms'), mb: median('mb') };
}

/** Makes the vaults as a game would, by a letter to each key. */
async function found(server) {
  await server.start('--sleep-seconds', '1');
  const seat = await (await server.connect()).play('turns', { key: 'main' });
  await server.counting(async (count) => {
    for (let first = 0; first < SLEEPERS; first += FOUNDED_AT_ONCE) {
      await send(seat, 'found', { first, count: Math.min(FOUNDED_AT_ONCE, SLEEPERS - first) });
      await server.until('the letters', async () => (await count('mail')) <= FOUNDED_AT_ONCE);
    }
    await server.until('sleep', () =>
      pause(500).then(async () => (await count('worlds where asleep = 1')) === SLEEPERS),
    );
  });
  await server.stop();
}

async function wake(server) {
  await server.start();
  const sessions = await gather(WAKES, () => server.connect());
  const times = [];
  for (const [i, session] of sessions.entries()) {
    await session.setName(`Sleeper ${i}`);
    times.push(await msOf(() => session.play('vault', { key: `v${(i * 7919) % SLEEPERS}` })));
  }
  await server.stop();
  return { first: times[0], ...percentiles(times.slice(1)) };
}

export function sleeping(settings) {
  return Server.onEachDatabase(settings, async (server) => {
    const none = await startUp(server);
    const foundingSeconds = (await msOf(() => found(server))) / 1000;
    const many = await startUp(server);
    const wakeMs = await wake(server);
    const row = (name, { ms, mb }) => [name, fixed(ms, 0), fixed(mb, 1)];
    const heading = [`Sleeping worlds on ${server.database.kind}`, 'Start-up ms', 'Memory MB'];
    console.log(table(heading, [row(0, none), row(SLEEPERS, many)]));
    const wakes = Object.entries(wakeMs).map(([name, ms]) => `${name} ${fixed(ms, 1)}`);
    console.log(`From play to the first frame of a world that slept, in ms: ${wakes.join(', ')}`);
    console.log(`Making them and putting them to sleep took ${fixed(foundingSeconds, 0)} s.\n`);
    return { none, many, wakeMs, foundingSeconds };
  });
}

const seatsIn = (server, game, count, prefix) =>
  gather(count, async (i) => (await server.connect()).play(game, { key: `${prefix}${i}` }));

/** Sends inputs at a steady rate, and times each until its effect has `arrived` at a client. */
function timeInputs(perSecond, seconds, begin) {
  return timed(perSecond, seconds, (i) => {
    const { seat, name, payload, arrived } = begin(i);
    return Promise.all([send(seat, name, payload), arrived]);
  });
}

/** Until a player of the other town gets the event that the letter causes. */
function letterTimes(towns, seconds) {
  const waiting = new Map();
  const stops = towns.map((seat) => seat.onEvent('read', ({ letter }) => waiting.get(letter)()));
  return timeInputs(LETTERS_PER_SECOND, seconds, (letter) => ({
    seat: towns[letter % TOWNS],
    name: 'write',
    payload: { key: towns[(letter + 1) % TOWNS].key, letter },
    arrived: new Promise((resolve) => waiting.set(letter, resolve)),
  })).finally(() => stops.map((stop) => stop()));
}

/** Until the player's first frame in the other town. Each walks once a second. */
async function transferTimes(server, game, seconds) {
  const walkers = await gather(TOWNS + 1, () => server.connect());
  await Promise.all(walkers.map((session, i) => session.play(game, { key: `t${i % TOWNS}` })));
  return timeInputs(walkers.length, seconds, (i) => {
    const session = walkers[i % walkers.length];
    const { seat } = session;
    const arrived = new Promise((resolve) => {
      const stop = session.onSeat(() => resolve(stop()));
    });
    return { seat, name: 'walk', payload: { key: `t${(Number(seat.key.slice(1)) + 1) % TOWNS}` }, arrived };
  });
}

async function goldIn(vaults) {
  const counts = vaults.map(async (seat) => {
    const counted = new Promise((resolve) => {
      const stop = seat.onEvent('counted', ({ gold }) => resolve(stop() ?? gold));
    });
    await send(seat, 'count', {});
    return counted;
  });
  return (await Promise.all(counts)).reduce((sum, gold) => sum + gold);
}

async function flood(server, towns, vaults, perSecond) {
  const set = (perTick) => Promise.all(towns.map((seat) => send(seat, 'flood', { perTick, vaults: VAULTS })));
  await set((perSecond * TICK_MS) / 1000 / TOWNS);
  await pause(3000);
  const read = async () => ({ gold: await goldIn(vaults), at: performance.now(), cpu: readCpu(server.process.pid) });
  const before = await read();
  const letterMs = await letterTimes(towns, server.settings.seconds);
  const after = await read();
  await set(0);
  await server.counting((count) => server.until('the mail', async () => !(await count('mail'))));
  const ms = after.at - before.at;
  const { user, system } = cpuBetween(before.cpu, after.cpu, ms);
  return { perSecond, taken: (1000 * (after.gold - before.gold)) / ms, cores: user + system, letterMs };
}

export function mail(settings) {
  return Server.onEachDatabase(settings, async (server) => {
    await server.start();
    const times = {};
    let towns;
    for (const game of ['turns', 'ticks']) {
      towns = await seatsIn(server, game, TOWNS, 't');
      await letterTimes(towns, 2);
      times[`A letter, with ${game}`] = await letterTimes(towns, settings.seconds);
      times[`A transfer, with ${game}`] = await transferTimes(server, game, 2 * settings.seconds);
    }
    const cells = ({ p50, p99 }) => [fixed(p50, 1), fixed(p99, 1)];
    const rows = Object.entries(times).map(([name, ms]) => [name, ...cells(ms)]);
    console.log(table([server.database.kind, ...TIMES], rows));

    const vaults = await seatsIn(server, 'vault', VAULTS, 'v');
    const floods = [];
    for (const perSecond of FLOODS) {
      floods.push(await flood(server, towns, vaults, perSecond));
      if (floods.at(-1).taken < 0.97 * perSecond) break;
    }
    const heading = ['Letters posted a second', 'Taken', "The server's cores", ...TIMES];
    const row = ({ perSecond, taken, cores, letterMs }) => [
      perSecond,
      fixed(taken, 0),
      fixed(cores, 2),
      ...cells(letterMs),
    ];
    console.log(`${table(heading, floods.map(row))}\n`);
    return { times, floods };
  });
}
