// Measures recovery from kill -9, and the pause of a reload. Give counts of worlds as arguments: 1 and 1000 otherwise.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { connect } from '../dist/client/node.js';
import { sqliteDriver } from '../dist/store/sqlite/driver.js';
import { decodeSnapshot } from '../dist/world/journal/records.js';
import { plainState } from '../dist/world/journal/snapshot.js';

const CLI = fileURLToPath(new URL('../dist/cli/main.js', import.meta.url));
/** Longer than the snapshot interval, so that worlds are killed at every distance from their last snapshot. */
const PLAY_MS = Number(process.env.PLAY_MS ?? 12_000);
/** A thousand worlds and their clients, all on one small machine, must not overload it, or that is what is measured. */
const TICK_MS = Number(process.env.TICK_MS ?? 200);
const TIMEOUT_MS = 120_000;

const source = (tickMs, version) => `import { defineGame, t } from 'tickwell';
export default defineGame({
  id: 'bench', name: 'Bench', version: ${version}, tickMs: ${tickMs}, seats: { max: 1 },
  globals: { moves: t.int() }, tables: { dots: t.table({ at: t.int() }) }, inputs: { move: {} },
}).rules({
  start(world) { for (let i = 0; i < 10; i++) world.tables.dots.add({ at: i }); },
  ${tickMs ? 'tick(world) { for (const dot of world.tables.dots) dot.at++; },' : ''}
  on: { move(world) { world.globals.moves++; } },
});`;

async function until(what, condition) {
  for (const end = performance.now() + TIMEOUT_MS; !(await condition()); await sleep(5))
    if (performance.now() > end) throw new Error(`Gave up waiting for ${what}`);
}

function tickwell(...args) {
  const child = spawn(process.execPath, [CLI, ...args], { stdio: ['ignore', 'pipe', 'inherit'] });
  const run = { child, log: '', exited: once(child, 'close') };
  child.stdout.on('data', (text) => (run.log += text));
  return run;
}

/** How far a seat's world has come, in a unit that a crash could take back. */
const progress = (seat) => (seat.schema.tickMs ? seat.time : seat.state.globals.moves);

async function measure(worlds, tickMs) {
  const folder = mkdtempSync(join(tmpdir(), 'tickwell-bench-'));
  const [game, data] = [join(folder, 'game.ts'), join(folder, 'data')];
  const serve = (port, httpPort) =>
    tickwell('serve', '--games', game, '--data', data, '--port', port, '--http-port', httpPort, '--no-shed-load');
  writeFileSync(game, source(tickMs, 1));
  const sessions = [];
  let server = serve('0', '0');
  let mover;
  try {
    await until('the server', () => server.log.includes('Data in '));
    const [, port, url] = /at port (\d+)[\s\S]* at (http:\S+)\//.exec(server.log);
    const seats = [];
    const enter = async () => {
      const session = await connect(url, { link: 'websocket' });
      sessions.push(session);
      seats.push(await session.play('bench'));
    };
    while (seats.length < worlds) await Promise.all(Array.from({ length: Math.min(25, worlds - seats.length) }, enter));
    let turn = 0;
    mover = setInterval(() => {
      for (let i = turn++ % 20; i < worlds; i += 20) void seats[i].send('move');
    }, 50);
    await sleep(PLAY_MS);

    server.child.kill('SIGKILL');
    await server.exited;
    await until('clients to notice', () => seats.every(({ status }) => status === 'reconnecting'));
    clearInterval(mover);
    const seen = new Map(seats.map((seat) => [seat.world, progress(seat)]));
    const lastRecord = lastRecords(data);

    const began = performance.now();
    server = serve(port, new URL(url).port);
    await until('/healthz', async () => (await fetch(`${url}/healthz`).catch(() => undefined))?.ok);
    const healthy = performance.now() - began;
    await until('clients to return', () => seats.every(({ status }) => status === 'playing'));
    const playing = performance.now() - began;
    const resumed = resumedStates(data, lastRecord);
    const lost = Math.max(
      0,
      ...Array.from(seen, ([world, saw]) => saw - resumed.get(world)[tickMs ? 'time' : 'moves']),
    );

    writeFileSync(game, source(tickMs, 2));
    const reload = tickwell('reload', '--data', data);
    await reload.exited;
    const [, pause] = /at most (\d+) ms/.exec(reload.log);
    const cells = [worlds, tickMs ? `ticking, ${tickMs} ms` : 'turn-based', `${Math.round(healthy)} ms`];
    cells.push(`${Math.round(playing)} ms`, `${lost} ${tickMs ? 'ms' : 'inputs'}`, `${pause} ms`);
    console.log(`| ${cells.join(' | ')} |`);
  } finally {
    clearInterval(mover);
    for (const session of sessions) session.close();
    server.child.kill('SIGKILL');
    await server.exited;
    rmSync(folder, { recursive: true, force: true });
  }
}

function reading(data, read) {
  const database = new (sqliteDriver())(join(data, 'tickwell.db'), { readonly: true });
  try {
    return read(database);
  } finally {
    database.close();
  }
}

function lastRecords(data) {
  return reading(data, (database) => database.prepare('select world_id, max(seq) from journal group by 1').raw().all());
}

/** A recovery's first record is a snapshot of the world as it resumed. No client sees that moment. */
function resumedStates(data, lastRecord) {
  return reading(data, (database) => {
    const record = database.prepare(
      "select data from journal where world_id = ? and seq > ? and kind <> 'steps' order by seq",
    );
    const states = lastRecord.map(([world, seq]) => {
      const { state } = decodeSnapshot(record.get(world, seq));
      return [world, { time: state.time, moves: plainState(state).globals.moves }];
    });
    return new Map(states);
  });
}

const counts = process.argv.length > 2 ? process.argv.slice(2).map(Number) : [1, 1000];
if (!counts.every((count) => Number.isInteger(count) && count > 0)) {
  console.error('Give counts of worlds, as in: 1 100');
  process.exit(1);
}
console.log(`Node ${process.versions.node} on ${cpus().length} × ${cpus()[0].model}\n`);
console.log('| Worlds | Kind | Start to `/healthz` | Start to all playing | Most play lost | Longest reload pause |');
console.log('| --- | --- | --- | --- | --- | --- |');
for (const worlds of counts) for (const tickMs of [TICK_MS, undefined]) await measure(worlds, tickMs);
