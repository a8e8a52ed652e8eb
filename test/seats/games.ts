import { defineGame, t } from 'tickwell';

/** A game that writes down who came and went, in its one global. */
export function diary(id: string, schema = {}, rules = {}) {
  const note = (what: string) => (world, player) => void world.globals.notes.push(`${what} ${player}`);
  return defineGame({
    id,
    name: id,
    seats: { max: 2 },
    queue: { size: 2 },
    options: { room: t.int().default(0) },
    globals: { notes: t.list(t.string(20)) },
    inputs: { shut: {} },
    ...schema,
  }).rules({
    join: note('join'),
    leave: note('leave'),
    away: note('away'),
    back: note('back'),
    on: { shut: (world) => world.setListing({ open: false }) },
    ...rules,
  });
}

export const notesOf = (seat): string[] => [...seat.state.globals.notes];
