// The CPU time of rows that move and turn in every tick, on a host and in a client. See docs/reference/performance.md#3d.
import { Timeline } from '../dist/client/interpolation/timeline.js';
import { defineGame, t } from '../dist/game/index.js';
import { startWorld } from '../dist/testing/index.js';
import { GameCodec } from '../dist/wire/codecs/game-codec.js';
import { ClientState } from '../dist/wire/frames/client-state.js';

const ROWS = 10_000;
const WARM_UP = 20;
const TICKS = 100;

const pose = { at: t.vector3(), facing: t.quaternion() };
const still = { at: { x: 0, y: 0, z: 0 }, facing: { x: 0, y: 0, z: 0, w: 1 } };

const LOADS = {
  assigned: {
    fields: pose,
    first: still,
    move(row, n, sine, cosine) {
      row.at = { x: (n % 100) + 5 * cosine, y: n / 100, z: 5 * sine };
      row.facing = { x: 0, y: sine, z: 0, w: cosine };
    },
  },
  'in place': {
    fields: pose,
    first: still,
    move({ at, facing }, n, sine, cosine) {
      at.x = (n % 100) + 5 * cosine;
      at.y = n / 100;
      at.z = 5 * sine;
      facing.y = sine;
      facing.w = cosine;
    },
  },
  flat: {
    fields: { x: t.x(), y: t.y() },
    first: { x: 0, y: 0 },
    move(row, n, sine, cosine) {
      row.x = (n % 100) + 5 * cosine;
      row.y = n / 100 + 5 * sine;
    },
  },
};

const gameOf = ({ fields, first, move }) =>
  defineGame({
    id: 'rocks',
    name: 'Rocks',
    tickMs: 50,
    seats: { max: 1 },
    space: { x: -500, y: -500, width: 1000, height: 1000 },
    tables: { rocks: t.table(fields) },
  }).rules({
    start({ tables }) {
      for (let n = 0; n < ROWS; n++) tables.rocks.add(first);
    },
    tick({ tables, time }) {
      const [sine, cosine] = [Math.sin(time / 1000), Math.cos(time / 1000)];
      let n = 0;
      for (const row of tables.rocks) move(row, n++, sine, cosine);
    },
  });

/** Microseconds for a row, on all threads, and so with the collection of garbage. */
function costOf(work) {
  for (let i = 0; i < WARM_UP; i++) work(i);
  const before = process.cpuUsage();
  for (let i = 0; i < TICKS; i++) work(WARM_UP + i);
  const { user, system } = process.cpuUsage(before);
  return Number(((user + system) / TICKS / ROWS).toFixed(2));
}

async function measure(load) {
  const game = gameOf(load);
  const run = await startWorld(game);
  const { frames } = run.join();
  const host = costOf(() => run.tick());

  const joining = frames.splice(0, frames.length - WARM_UP - TICKS);
  function newClient() {
    const state = new ClientState(GameCodec.of(game.schema));
    for (const frame of joining) state.apply(frame);
    return state;
  }
  const [plain, drawing] = [newClient(), newClient()];
  const decode = costOf((i) => plain.apply(frames[i]));
  const timeline = new Timeline(drawing, game.schema);
  const decodeAndBlend = costOf((i) => {
    timeline.record(drawing.apply(frames[i]));
    timeline.at(drawing.time - 25);
  });
  return { host, decode, decodeAndBlend };
}

const results = {};
for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(LOADS))
  results[name] = await measure(LOADS[name]);
console.table(results);
