import { expect, test } from 'vitest';
import { defineGame, t } from '../index.js';

const define = (parts) => defineGame({ id: 'g', name: 'G', seats: { max: 4 }, ...parts });

test.each([
  [{ lasting: 'yes' }, 'lasting must be true or false'],
  [{ sleep: false }, 'sleep is for lasting worlds. Add lasting: true'],
  [{ seats: { max: 2, keep: true } }, 'seats.keep needs worlds that last'],
  [{ entry: 'closed' }, "entry must be 'open', 'listed' or 'server'"],
  [{ entry: 'listed' }, "entry is 'listed', so the game needs worlds"],
  [{ entry: 'server', queue: { size: 2 } }, "entry must be 'open'"],
  [{ worlds: ['main'] }, 'worlds'],
  [{ worlds: { main: { size: 3 } } }, 'worlds.main.size is not known'],
  [{ worlds: { main: { options: { size: 3 } } } }, 'worlds.main cannot be made. options has no field "size"'],
  [{ worlds: { 'main ': {} } }, 'Write its key as "main"'],
  [{ savedAs: 'hero' }, 'savedAs needs the game to have saved'],
  [{ savedAs: 'A Hero', saved: { gold: t.int() } }, 'savedAs must be 1 to 40 lower-case letters'],
  [{ queue: { teams: 2 } }, 'queue.teams must list the sizes of two or more teams'],
  [{ queue: { teams: [3, 3] } }, 'queue.teams has 6 players, and seats.max is 4'],
  [{ queue: { teams: [2, 2], size: 3 } }, 'queue.size must be the sum of queue.teams'],
])('%j is refused', (parts, message) => {
  expect(() => define(parts)).toThrow(message);
});

test('no mistake may end a lasting world', () => {
  expect(() => define({ lasting: true }).rules({ onError: 'end' })).toThrow(
    "onError cannot be 'end' in a lasting game",
  );
});
