import type { Definition, Game } from '../game/api/definition.js';
import type { TestSeatOf, TestWorldOf } from './types.js';

export { loadReplay } from './load-replay.js';
export { restoreWorld, startWorld } from './start-world.js';
export { startWorlds } from './start-worlds.js';
export type { TestWorlds } from './types.js';

/** What `startWorld` gives, for functions of your own: `function deal(run: TestWorld<typeof cards>)`. */
export type TestWorld<G extends Game> = TestWorldOf<Extract<G['types'], Definition>>;

/** What `join` gives. */
export type TestSeat<G extends Game> = TestSeatOf<Extract<G['types'], Definition>>;
