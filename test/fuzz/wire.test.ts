import { expect, test, vi } from 'vitest';
import { sameValue, ValueError } from '../../src/game/schema/values.js';
import { Feed } from '../../src/gateway/fanout/feed.js';
import { BatchBuilder, unpack } from '../../src/host/protocol/batch.js';
import { BitReader, BitWriter, WireError } from '../../src/wire/codecs/bits.js';
import { GameCodec } from '../../src/wire/codecs/game-codec.js';
import { ClientState } from '../../src/wire/frames/client-state.js';
import { decodeInput, encodeInput, MAX_MESSAGE_BYTES } from '../../src/wire/messages/input.js';
import { ManualClock } from '../support/in-memory/manual-clock.js';
import { ensure, fuzz } from './harness.js';
import { mutatedBytes } from './mutations.js';
import { samplePlay } from './sample-play.js';
import sampler, { valuesFor } from './sampler.js';

const errors = [WireError, ValueError];
const codec = GameCodec.of(sampler.schema);
const TO = { seat: 1, epoch: 0 };
/** How many valid frames lead up to a changed one, at most. */
const LEAD = 4;

const blanks = (count: number) => {
  const cube = [Array(count).fill(Array(count).fill({}))];
  return encodeInput(codec, TO, { kind: 'input', id: 1, name: 'blanks', payload: { cube } });
};

test('an input holds no more items than its length accounts for, and at most 65,536', () => {
  const decode = (bytes: Uint8Array) => () => decodeInput(codec, bytes, () => true);
  expect(decode(blanks(60))()).toMatchObject({ name: 'blanks' });
  expect(decode(blanks(100))).toThrow('too many items');
  const order = (lists: number) => {
    const payload = { ...valuesFor(1), path: Array(lists).fill(Array(4000).fill(0)) };
    return encodeInput(codec, TO, { kind: 'input', id: 1, name: 'order', payload });
  };
  expect(decode(order(16))()).toMatchObject({ name: 'order' });
  expect(decode(order(17))).toThrow('too many items');
});

fuzz('input messages', () => {
  const corpus = [
    ...[0, 1, 2, 7].map((n) => ({ kind: 'input', name: 'order', payload: valuesFor(n) })),
    { kind: 'input', name: 'wait', payload: {} },
    { kind: 'controls', payload: { dx: -3, aim: 1 }, predicted: true },
    { kind: 'controls', payload: undefined },
  ].map((input, id) => encodeInput(codec, TO, { id, drawnTime: 1000 * id, ...input }));
  corpus.push(blanks(3));
  return {
    errors,
    make: (dice) => mutatedBytes(dice.pick(corpus), dice.pick(corpus), dice, MAX_MESSAGE_BYTES),
    take(bytes) {
      const input = decodeInput(codec, bytes, () => true);
      // The host sends what it took on to other clients, so it must encode again.
      const again = decodeInput(codec, encodeInput(codec, TO, input), () => true);
      ensure(sameValue(input, again), 'It does not encode as it was decoded');
    },
  };
});

fuzz("frames at a client's decoder", async () => {
  const streams = (await samplePlay()).clients.map(({ bytes }) => bytes);
  return {
    errors,
    make(dice) {
      const stream = dice.pick(streams);
      const at = dice.below(Math.min(LEAD, stream.length));
      const clientState = new ClientState(codec);
      for (const frame of stream.slice(0, at)) clientState.apply(frame);
      const bytes = mutatedBytes(stream[at], dice.pick(stream), dice, 16_384);
      return { bytes, clientState, next: stream[at + 1] };
    },
    take({ bytes, clientState, next }) {
      clientState.apply(bytes);
      if (next) clientState.apply(next);
    },
  };
});

fuzz("levels at a client's decoder", () => {
  const corpus = [[], [1], [2, 3]].map((numbers) => {
    const out = new BitWriter();
    codec.level.codec.write(out, { walls: numbers.map(valuesFor) });
    return out.take();
  });
  return {
    errors,
    make: (dice) => mutatedBytes(dice.pick(corpus), dice.pick(corpus), dice, 16_384),
    take: (bytes) => codec.level.codec.read(new BitReader(bytes)),
  };
});

fuzz("a host's frames at the gateway", async () => {
  const received = vi.spyOn(Feed.prototype, 'receive');
  await samplePlay();
  const frames = received.mock.calls.map(([frame]) => frame);
  received.mockRestore();
  const packed = frames.map((frame) => {
    const batch = new BatchBuilder((bytes) => bytes);
    batch.pack(1, 0, frame);
    return batch.take()[0];
  });
  const clock = new ManualClock();
  const sink = { send() {}, backlog: () => 0, giveUp() {} };
  return {
    errors: [WireError],
    make(dice) {
      const feed = new Feed({ epoch: 0, tickMs: 40, watch() {}, unwatch() {} }, clock);
      for (const viewer of [0, 1]) feed.subscribe(viewer, sink);
      const at = dice.below(frames.length);
      if (at) feed.receive(frames[0]);
      const [isPacked, other] = [dice.oneIn(8), dice.pick(frames)];
      return { bytes: mutatedBytes((isPacked ? packed : frames)[at], other, dice, 16_384), isPacked, feed, other };
    },
    take({ bytes, isPacked, feed, other }) {
      if (isPacked) unpack(bytes, (_world, _player, frame) => feed.receive(frame));
      else feed.receive(bytes);
      feed.receive(other);
    },
  };
});
