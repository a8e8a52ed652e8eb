import { expect, test } from 'vitest';
import { EventLog } from './event-log.js';

const eventAt = (time: number) => ({ time, name: 'rang', payload: {} });
const frameAt = (time: number) => ({ time, tick: 0, players: [], state: {}, events: [{ name: 'rang', payload: {} }] });

function logOf() {
  const asked = [];
  const log = new EventLog((until) => new Promise((resolve, reject) => asked.push({ until, resolve, reject })));
  return { log, asked, times: () => log.events.map(({ time }) => time) };
}

test('the events before a seek go in front of those that have passed since, and twenty are kept', async () => {
  const { log, asked, times } = logOf();
  log.restart(500);
  const filled = log.fill();
  log.add(frameAt(600));
  asked[0].resolve({ events: [eventAt(100), eventAt(500)] });
  await filled;
  expect([times(), log.since, log.isLoading]).toEqual([[100, 500, 600], undefined, false]);
  for (let time = 601; time <= 620; time++) log.add(frameAt(time));
  expect([times().length, times()[0]]).toEqual([20, 601]);
});

test('an answer to an earlier seek is dropped, and a failure leaves the log to begin at the seek', async () => {
  const { log, asked, times } = logOf();
  log.restart(500);
  const stale = log.fill();
  log.restart(200);
  await log.fill();
  asked[0].resolve({ events: [eventAt(400)] });
  await stale;
  const failed = log.fill();
  asked[1].reject(new Error('Too busy'));
  await failed;
  await log.fill();
  expect([asked.map(({ until }) => until), times(), log.since]).toEqual([[500, 200], [], 200]);
});
