import { defineGame, t } from 'tickwell';

export const TICK_MS = 40;

/** A game with steady traffic: dots that circle, an event each tick, and a count of inputs. `server` is its world. */
export function swarm(dots = 100) {
  const server = { world: undefined, applied: [] as number[], presence: [] as string[] };
  const game = defineGame({
    id: 'swarm',
    name: 'Swarm',
    tickMs: TICK_MS,
    seats: { max: 10 },
    space: { width: 2000, height: 2000 },
    globals: { frozen: t.boolean(), note: t.string(60_000) },
    tables: { dots: t.table({ x: t.x(0.25), y: t.y(0.25) }) },
    inputs: { count: { n: t.int() }, freeze: {}, write: { note: t.string(60_000) } },
    events: { ticked: { tick: t.int() } },
  }).rules({
    start(world) {
      server.world = world;
      for (let i = 0; i < dots; i++) world.tables.dots.add({ x: 1000, y: 1000 });
    },
    away: () => void server.presence.push('away'),
    back: () => void server.presence.push('back'),
    leave: () => void server.presence.push('leave'),
    on: {
      count: (_world, _player, { n }) => void server.applied.push(n),
      freeze: ({ globals }) => void (globals.frozen = true),
      write: ({ globals }, _player, { note }) => void (globals.note = note),
    },
    tick(world) {
      world.emit('ticked', { tick: world.tick });
      if (world.globals.frozen) return;
      for (const dot of world.tables.dots) {
        dot.x += 6 * Math.cos(dot.id + world.tick / 30);
        dot.y += 6 * Math.sin(dot.id + world.tick / 30);
      }
    },
  });
  return { game, server };
}

/** Sends a seat an input each tick, and keeps what is needed to check that inputs and events came once and in order. */
export function traffic(seat, clock) {
  const heard: number[] = [];
  const results: boolean[] = [];
  let sent = 0;
  seat.onEvent('ticked', ({ tick }) => heard.push(tick));
  return {
    heard,
    results,
    sent: () => Array.from({ length: sent }, (_, i) => i),
    consecutive: () => heard.map((_, i) => heard[0] + i),
    async run(ms: number, each = () => {}) {
      for (let time = 0; time < ms; time += 10) {
        if (time % TICK_MS === 0) seat.send('count', { n: sent++ }).then(({ ok }) => results.push(ok));
        await clock.run(10);
        each();
      }
    },
  };
}
