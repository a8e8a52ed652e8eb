import { expect, test } from 'vitest';
import { Outbox } from './outbox.js';

/** Ten packets, a tick apart, to a receiver that has answered quickly before and now says nothing for 600 ms. */
function unanswered() {
  const outbox = new Outbox(false);
  const send = (number: number, now: number) => {
    outbox.declareLosses(now);
    outbox.push(Uint8Array.of(number), now);
    outbox.launch(number, outbox.pick(now, false), now);
  };
  send(0, 0);
  outbox.acknowledge({ newest: 0, delayMs: 0, before: 0, delivered: 1 }, 10);
  for (let number = 1; number <= 10; number++) send(number, number * 40);
  outbox.declareLosses(640);
  return outbox;
}

test('a receiver that was only busy has lost nothing', () => {
  const outbox = unanswered();
  outbox.acknowledge({ newest: 10, delayMs: 0, before: 0b1111111111, delivered: 11 }, 640);
  expect([outbox.path.loss, outbox.undelivered()]).toEqual([0, []]);
  expect(outbox.path.roundTripMs).toBeGreaterThan(10);
  expect(outbox.pick(5000, true)).toEqual([]);
});

test('overdue packets that the ack leaves out are lost', () => {
  const outbox = unanswered();
  outbox.acknowledge({ newest: 10, delayMs: 0, before: 0b1001111111, delivered: 11 }, 640);
  expect(outbox.path.loss).toBe(2 / 32);
});
