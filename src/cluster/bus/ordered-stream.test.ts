import { expect, test } from 'vitest';
import { ManualClock } from '../../../test/support/in-memory/manual-clock.js';
import { SeededRandom } from '../../game/random.js';
import { GIVE_UP_MS, KEEP_ALIVE_MS, OrderedStream } from './ordered-stream.js';

/** Two ends on a bus that takes a millisecond, and loses what `loses` says. */
function pair(loses = (_packet, _from) => false) {
  const clock = new ManualClock();
  const ends = [0, 1].map((from) => {
    const end = { got: [], news: [], repaired: 0, published: 0, stream: undefined };
    end.stream = new OrderedStream({
      from,
      to: 1 - from,
      clock,
      maxPacketBytes: () => 137,
      publish(packet) {
        expect(packet.length).toBeLessThanOrEqual(137);
        if (packet.length > 37) end.published++;
        if (!loses(packet, from)) clock.after(1, () => ends[1 - from].stream.receive(packet));
      },
      received: (message) => end.got.push(Buffer.from(message).toString()),
      up: () => end.news.push('up'),
      down: () => end.news.push('down'),
      repaired: () => end.repaired++,
    });
    return end;
  });
  const run = (ms) => {
    for (let passed = 0; passed < ms; passed += KEEP_ALIVE_MS) {
      for (const { stream } of ends) stream.check();
      clock.advance(KEEP_ALIVE_MS);
    }
  };
  run(KEEP_ALIVE_MS);
  return { clock, a: ends[0], b: ends[1], run };
}

test('with nothing lost, each packet crosses the bus once, and a long message comes whole', () => {
  const { a, b, run } = pair();
  const long = 'é'.repeat(500);
  for (const text of ['one', long, 'three']) a.stream.send(Buffer.from(text));
  run(1000);
  expect(b.got).toEqual(['one', long, 'three']);
  expect([a.published, a.repaired, a.stream.backlog]).toEqual([12, 0, 0]);
});

test.each([
  ['in the middle', 'two'],
  ['at the end', 'three'],
])('a packet that is lost %s is noticed, and it alone is sent again', (_where, lost) => {
  let isLost = false;
  const { a, b, run } = pair((packet) => !isLost && (isLost = Buffer.from(packet).includes(lost)));
  for (const text of ['one', 'two', 'three']) a.stream.send(Buffer.from(text));
  run(3 * KEEP_ALIVE_MS);
  expect([b.got, a.repaired, b.news]).toEqual([['one', 'two', 'three'], 1, ['up']]);
});

test.each([1, 2, 3])('at 20%% loss both ways, all arrives once and in order (seed %i)', (seed) => {
  const random = new SeededRandom(new Uint8Array(32).fill(seed));
  let loss = 0;
  const { a, b, run } = pair(() => random.int(0, 99) < loss);
  loss = 20;
  const texts = Array.from({ length: 300 }, (_, i) => `${i} `.repeat(random.int(1, 60)));
  for (const [i, text] of texts.entries()) {
    for (const { stream } of [a, b]) stream.send(Buffer.from(text));
    if (i % 3 === 0) run(KEEP_ALIVE_MS);
  }
  run(20_000);
  for (const { got, news } of [a, b]) expect([got, news]).toEqual([texts, ['up']]);
});

test.each([
  ['both ways', () => true],
  ['one way', (from) => from === 0],
])('an outage %s that outlasts the patience breaks the stream at both ends, which then start afresh', (_way, isCut) => {
  let isOut = false;
  const { a, b, run } = pair((_packet, from) => isOut && isCut(from));
  isOut = true;
  a.stream.send(Buffer.from('lost'));
  run(GIVE_UP_MS + 3 * KEEP_ALIVE_MS);
  isOut = false;
  run(3 * KEEP_ALIVE_MS);
  a.stream.send(Buffer.from('fresh'));
  run(KEEP_ALIVE_MS);
  expect(b.got).toEqual(['fresh']);
  for (const { news } of [a, b]) expect([news.includes('down'), news.at(-1)]).toEqual([true, 'up']);
});

test('what waits for a silent node is bounded', () => {
  const clock = new ManualClock();
  const news = [];
  const deps = { clock, maxPacketBytes: () => 2 ** 20, received() {}, repaired() {}, up() {} };
  const stream = new OrderedStream({ ...deps, from: 1, to: 2, publish() {}, down: () => news.push('down') });
  new OrderedStream({ ...deps, from: 2, to: 1, publish: (packet) => stream.receive(packet), down() {} }).check();
  const message = new Uint8Array(2 ** 20);
  for (let i = 0; i < 40; i++) stream.send(message);
  expect([news, stream.backlog]).toEqual([['down'], 0]);
});
