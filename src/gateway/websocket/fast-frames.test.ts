import { Duplex } from 'node:stream';
import { setImmediate as turn } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { WebSocketServer } from 'ws';
import { FastFrames } from './fast-frames.js';

const REQUEST = {
  method: 'GET',
  headers: { upgrade: 'websocket', 'sec-websocket-key': `${'A'.repeat(22)}==`, 'sec-websocket-version': '13' },
};

/** All that a server hears of these reads, and how many messages took the fast way. */
async function heardOf(reads: { bytes: Buffer; isPaused: boolean; isInSameTurn: boolean }[], isFast = false) {
  const stream = new Duplex({ read() {}, write: (_chunk, _encoding, done) => done() });
  const heard: string[] = [];
  let fast = 0;
  new WebSocketServer({ noServer: true, maxPayload: 1024 }).handleUpgrade(REQUEST, stream, Buffer.alloc(0), (ws) => {
    ws.on('message', (data, binary) => heard.push(`${binary ? 'binary' : 'text'} ${data.toString('hex')}`));
    for (const event of ['ping', 'pong']) ws.on(event, (data) => heard.push(`${event} ${data.toString('hex')}`));
    ws.on('error', ({ code }) => heard.push(code)).on('close', (code) => heard.push(`close ${code}`));
    if (!isFast) return;
    new FastFrames(ws, stream, {
      take(message) {
        fast++;
        heard.push(`binary ${Buffer.from(message).toString('hex')}`);
      },
    });
  });
  await turn();
  for (const { bytes, isPaused, isInSameTurn } of reads) {
    if (isPaused) stream.pause();
    else stream.resume();
    stream.push(Buffer.from(bytes));
    if (!isInSameTurn) await turn();
  }
  stream.resume().push(null);
  while (!heard.at(-1)?.startsWith('close')) await turn();
  return { heard, fast };
}

function frameOf(first: number, payload: Uint8Array, mask: Uint8Array | null, lengthBytes = 0) {
  const { length } = payload;
  const long = [...(lengthBytes === 8 ? [127, 0, 0, 0, 0, 0, 0] : [126]), length >> 8, length & 255];
  const [short, ...rest] = lengthBytes || length > 125 ? long : [length];
  const body = payload.map((byte, i) => byte ^ (mask?.[i & 3] ?? 0));
  return Buffer.from([first, short | (mask ? 0x80 : 0), ...rest, ...(mask ?? []), ...body]);
}

const mask = fc.uint8Array({ minLength: 4, maxLength: 4 });
const small = fc.uint8Array({ maxLength: 20 });
const input = fc.tuple(fc.constant(0x82), small, mask).map((parts) => frameOf(...parts));
const piece = fc.oneof(
  { weight: 20, arbitrary: input },
  {
    weight: 8,
    arbitrary: fc
      .tuple(
        fc.constantFrom(0x82, 0x82, 0x82, 0x89, 0x8a),
        // A payload that looks like frames must not be taken for them.
        fc.oneof(
          fc.array(input, { maxLength: 12, size: 'max' }).map(Buffer.concat),
          fc.integer({ min: 123, max: 128 }).map((length) => new Uint8Array(length)),
        ),
        fc.constant(new Uint8Array(4)),
        fc.constantFrom(0, 0, 2, 8),
      )
      .map((parts) => frameOf(...parts)),
  },
  {
    weight: 3,
    arbitrary: fc
      .tuple(small, mask, fc.constantFrom(0x89, 0x00, 0x82))
      .map(([bytes, key, between]) => Buffer.concat([0x02, between, 0x80].map((first) => frameOf(first, bytes, key)))),
  },
  fc.tuple(fc.constantFrom(0x81, 0x88, 0x80, 0xc2), small, fc.option(mask)).map((parts) => frameOf(...parts)),
  fc.uint8Array({ maxLength: 12 }).map((bytes) => Buffer.from(bytes)),
);
const rarely = fc.nat(7).map((number) => number === 7);
const cut = fc.record({ length: fc.integer({ min: 1, max: 60 }), isPaused: rarely, isInSameTurn: rarely });

test('any bytes, cut at any places, are heard just as `ws` alone hears them', async () => {
  let fastInAll = 0;
  const streams = fc.array(piece, { minLength: 1, maxLength: 25, size: 'max' });
  await fc.assert(
    fc.asyncProperty(
      streams,
      fc.array(cut, { minLength: 1 }),
      fc.boolean(),

      async (pieces, cuts, isCut) => {
        const whole = Buffer.concat(pieces);
        const reads = [];
        for (let at = 0, i = 0; at < whole.length; i++) {
          const { length, ...how } = cuts[i % cuts.length];
          reads.push({ bytes: whole.subarray(at, (at += isCut ? length : pieces[i].length)), ...how });
        }
        const filled = reads.filter(({ bytes }) => bytes.length);
        const { heard, fast } = await heardOf(filled, true);
        fastInAll += fast;
        expect(heard).toEqual((await heardOf(filled)).heard);
      },
    ),
    { seed: 15, numRuns: Number(process.env.PROPERTY_RUNS ?? 600) },
  );
  expect(fastInAll).toBeGreaterThan(600);
});

test('inputs take the fast way again after a message that did not', async () => {
  const key = Uint8Array.of(1, 2, 3, 4);
  const frames = [frameOf(0x82, key, key), frameOf(0x81, key, key), frameOf(0x82, key, key)];
  const reads = frames.map((bytes) => ({ bytes, isPaused: false, isInSameTurn: false }));
  expect(await heardOf(reads, true)).toEqual({
    heard: ['binary 01020304', 'text 01020304', 'binary 01020304', 'close 1006'],
    fast: 2,
  });
});
