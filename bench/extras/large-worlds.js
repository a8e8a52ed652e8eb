// Worlds near the limit on rows: whether they recover and reload, and what their snapshots cost.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { connect } from '../../dist/client/node.js';
import { sqliteDriver } from '../../dist/store/sqlite/driver.js';
import { Stage } from '../harness/processes.js';
import { fixed, table } from '../harness/report.js';
import { ROOT } from '../harness/runtime.js';

const TIMEOUT_MS = 120_000;
/** Long enough for two snapshots. */
const MIN_SECONDS = 22;
const REGION = 250;

const LARGE = [
  { rows: 250_000, timers: 100_000 },
  { rows: 250_000, extra: 21 },
];
const STILL = [
  { rows: 10_000 },
  { rows: 100_000 },
  { rows: 250_000 },
  { rows: 250_000, changes: 10 },
  { rows: 250_000, changes: 10, journal: false },
  { rows: 250_000, changes: 2000 },
];

const count = (number) => number.toLocaleString('en');
const nameOf = ({ rows, extra = 0, timers, changes, journal = true }) =>
  [
    `${count(rows)} rows of ${9 + extra} fields`,
    timers && `${count(timers)} timers`,
    changes && `${count(changes)} changes a tick`,
    !journal && 'no journal',
  ]
    .filter(Boolean)
    .join(', ');

/** A server with one host and default limits, which serves a game named `large` and one named `small`. */
class Server {
  stage = new Stage();
  data = join(this.stage.folder, 'data');
  sessions = [];
  httpPort = '0';

  constructor(settings) {
    this.settings = settings;
  }

  writeGame(game) {
    const path = join(this.stage.folder, `${game.id}.js`);
    const from = JSON.stringify(join(ROOT, 'bench/servers/large-game.js'));
    writeFileSync(path, `import { largeGame } from ${from};\nexport default largeGame(${JSON.stringify(game)});\n`);
    return path;
  }

  command(...args) {
    const { node, cli } = this.settings;
    // Not pinned: the clients are all but idle, and the garbage collector of a large heap needs a core beside the host's.
    return this.stage.start([node.path, cli, ...args, '--data', this.data], {});
  }

  async until(what, condition) {
    for (const end = performance.now() + TIMEOUT_MS; !condition(); await pause(10)) {
      const hasFailed = /A host with|is set aside|does not replay/.test(this.process.output);
      if (hasFailed || performance.now() > end) throw new Error(`Gave up waiting for ${what}\n${this.process.output}`);
    }
  }

  async start(large) {
    const games = [this.writeGame({ id: 'large', ...large }), this.writeGame({ id: 'small', rows: 10 })].join();
    const ports = ['--port', '0', '--http-port', this.httpPort];
    this.process = this.command('serve', ...ports, '--games', games, '--hosts', '1', '--no-shed-load');
    await this.until('the server', () => this.process.output.includes('Data in '));
    this.httpPort = /http:\/\/127\.0\.0\.1:(\d+)\//.exec(this.process.output)[1];
  }

  async stop(signal) {
    this.process.kill(signal);
    await this.process.ended;
  }

  /** Seats a new guest, and waits until the world has all its rows. */
  async play(game, rows) {
    const session = await connect(`http://127.0.0.1:${this.httpPort}`, { link: 'websocket' });
    this.sessions.push(session);
    const seat = await session.play(game);
    await this.until('the rows', () => seat.state.globals.rows === rows);
    return seat;
  }

  /** The bytes of a world's journal so far. */
  journalBytes(world) {
    const database = new (sqliteDriver())(join(this.data, 'tickwell.db'), { readonly: true });
    try {
      return database.prepare('select sum(length(data)) from journal where world_id = ?').pluck().get(world);
    } finally {
      database.close();
    }
  }

  static async during(settings, use) {
    const server = new Server(settings);
    try {
      return await use(server);
    } finally {
      for (const session of server.sessions) session.close();
      await server.stage.end();
    }
  }
}

async function secondsOf(action) {
  const began = performance.now();
  await action();
  return (performance.now() - began) / 1000;
}

async function recoverAndReload(server, large) {
  await server.start(large);
  const seat = await server.play('large', large.rows);
  const playsOn = async () => {
    const { beat } = seat.state.globals;
    await server.until('the world to play on', () => seat.status === 'playing' && seat.state.globals.beat > beat + 2);
    if (seat.state.things.length !== large.rows) throw new Error(`The client has ${seat.state.things.length} rows`);
  };
  const restart = async (signal, version) => {
    await server.stop(signal);
    await server.until('the client to notice', () => seat.status === 'reconnecting');
    return secondsOf(() => server.start({ ...large, version }).then(playsOn));
  };
  const join = await secondsOf(() => server.play('large', large.rows));
  server.sessions.pop().close();
  const sigterm = await restart('SIGTERM', 1);
  const kill = await restart('SIGKILL', 1);
  const upgrade = await restart('SIGKILL', 2);
  server.writeGame({ id: 'large', ...large, version: 3 });
  const reloading = server.command('reload');
  const reload = await secondsOf(() => reloading.ended);
  const [, pauseMs] = /at most (\d+) ms/.exec(reloading.output) ?? [];
  if (!pauseMs) throw new Error(`The reload failed\n${reloading.output}\n${server.process.output}`);
  await server.until('the new code', () => seat.state.globals.version === 3);
  await playsOn();
  return { join, sigterm, kill, upgrade, reload, reloadPause: pauseMs / 1000 };
}

export async function largeWorld(settings, worlds = LARGE) {
  const figures = {};
  for (const large of worlds)
    figures[nameOf(large)] = await Server.during(settings, (server) => recoverAndReload(server, large));
  const heading = ['World', 'Join', 'After SIGTERM', 'After kill -9', 'The same, on new code', 'Reload', 'Its pause'];
  const rows = Object.entries(figures).map(([name, times]) => [name, ...Object.values(times).map((s) => fixed(s, 1))]);
  console.log(table(heading, rows));
  console.log('Seconds until a client that sees every row plays. A restart is timed from the start of the process.');
  return figures;
}

/** The result gives the longest time between two frames so far. */
function watchGaps(seat) {
  let last;
  let longest = 0;
  seat.onFrame(() => {
    const now = performance.now();
    longest = Math.max(longest, now - (last ?? now));
    last = now;
  });
  return () => longest;
}

async function gapsAndBytes(server, large) {
  const seconds = Math.max(server.settings.seconds, MIN_SECONDS);
  await server.start({ ...large, region: REGION });
  const seats = [await server.play('large', large.rows), await server.play('small', 10)];
  const gaps = seats.map(watchGaps);
  // The world's first whole snapshot falls in this time.
  await pause(14_000);
  const before = server.journalBytes(seats[0].world);
  await pause(seconds * 1000);
  const [largeGapMs, smallGapMs] = gaps.map((longest) => longest());
  const bytesPerMinute = ((server.journalBytes(seats[0].world) - before) * 60) / seconds;
  return { largeGapMs, smallGapMs, bytesAtFirst: before, bytesPerMinute };
}

export async function stillRows(settings, worlds = STILL) {
  const figures = {};
  for (const large of worlds)
    figures[nameOf(large)] = await Server.during(settings, (server) => gapsAndBytes(server, large));
  const heading = [
    'World',
    'Longest gap, ms',
    'In the small world',
    'kB to its first whole snapshot',
    'Then kB a minute',
  ];
  const rows = Object.entries(figures).map(([name, { largeGapMs, smallGapMs, bytesAtFirst, bytesPerMinute }]) => [
    name,
    ...[largeGapMs, smallGapMs, bytesAtFirst / 1000, bytesPerMinute / 1000].map((value) => fixed(value, 0)),
  ]);
  console.log(table(heading, rows));
  console.log('Both worlds tick every 40 ms, in one host. The gaps include the first whole snapshot.');
  return figures;
}
