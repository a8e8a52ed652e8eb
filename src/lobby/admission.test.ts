import { expect, test, vi } from 'vitest';
import { SteppedClock } from '../testing/stepped-clock.js';
import { Admission } from './admission.js';
import { Limits } from './limits.js';
import { Overload } from './overload.js';

test("a calm gateway goes by the overload of a world's node, and for a new world by that of all nodes", () => {
  const log = { info: vi.fn(), warn: vi.fn(), error: vi.fn() };
  const places = { overload: undefined, all: () => [], ownedBy: () => [] };
  const admission = new Admission(new Limits({}, new SteppedClock(), log), new Overload({}, log), { places });
  const caller = { account: { id: 1 } };
  expect(() => admission.newcomer(caller, { overload: 'Its node is full' })).toThrow('Its node is full');
  expect(() => admission.newcomer(caller, {})).not.toThrow();
  expect(() => admission.world(caller)).not.toThrow();
  places.overload = 'All are full';
  expect(() => admission.world(caller)).toThrow('All are full');
  expect(() => admission.newcomer(caller)).toThrow('All are full');
});
