import fc from 'fast-check';
import { expect, test } from 'vitest';
import { UndoLog } from '../../game/tables/undo-log.js';
import { TimerQueue } from './timer-queue.js';

const deeds = fc.array(fc.tuple(fc.constantFrom('set', 'set', 'set', 'clear', 'take'), fc.nat(30), fc.nat(6)), {
  maxLength: 80,
  size: 'max',
});

test('timers fire as a sorted list has them, and are as they were after an undoing', () => {
  const property = fc.property(deeds, deeds, (kept, undone) => {
    const undo = new UndoLog();
    const queue = new TimerQueue(undo);
    let list = [];
    const play = ([deed, key, due]) => {
      const timer = { name: 'bell', key, due, data: {} };
      if (deed === 'take') return expect(queue.takeDue(due)).toBe(list[0]?.due <= due ? list.shift() : undefined);
      list = [...list.filter((other) => other.key !== key), ...(deed === 'set' ? [timer] : [])];
      list.sort((a, b) => a.due - b.due);
      return deed === 'set' ? queue.set(timer) : queue.clear('bell', key);
    };
    kept.forEach(play);
    const before = [...list];
    undo.isOn = true;
    undone.forEach(play);
    expect(queue.all()).toEqual(list);
    undo.undoTo(0);
    expect(before.map(({ key }) => queue.get('bell', key))).toEqual(before);
    expect([...before, undefined].map(() => queue.takeDue(9))).toEqual([...before, undefined]);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});
