// No game, and no `ws`: the least that plain JavaScript needs to read each client's inputs and write it one message a
// tick. It reads into one buffer, writes to the descriptor, and sleeps between ticks. It knows only small, whole frames.
import { createHash } from 'node:crypto';
import { writeSync } from 'node:fs';
import { createServer } from 'node:http';
import { Socket } from 'node:net';
import { steer } from '../game/messages.js';
import { TICK_MS } from '../game/rules.js';

const KEY_SUFFIX = '258EAFA5-E914-47DA-95CA-C5AB0DC85B11';
const FRAME = Buffer.concat([Buffer.of(0x82, 126, 0, 200), Buffer.alloc(200)]);
const TEXT = 0x81;
/** It wakes this long before a tick, and reads all of that tick's inputs in one turn. */
const LEAD_MS = 3;
/** A busy Node accepts one connection in each turn, so it does not sleep while clients are still arriving. */
const ARRIVING_MS = 1000;

const buffer = Buffer.alloc(2 ** 16);
const nobody = new Int32Array(new SharedArrayBuffer(4));
const descriptors = new Set();
let ticks = 0;
let arrivedAt = 0;

function read(length, cell, descriptor) {
  for (let at = 0; at < length; at += 6 + (buffer[at + 1] & 127)) {
    const size = buffer[at + 1] & 127;
    for (let i = 0; i < size; i++) buffer[at + 6 + i] ^= buffer[at + 2 + (i & 3)];
    if (buffer[at] !== TEXT) steer(cell, buffer.subarray(at + 6, at + 6 + size));
    else writeSync(descriptor, Buffer.concat([Buffer.of(TEXT, `${ticks}`.length), Buffer.from(`${ticks}`)]));
  }
}

const server = createServer().on('upgrade', ({ headers }, stream) => {
  const { _handle: handle } = stream;
  const { fd } = handle;
  const cell = {};
  const accept = createHash('sha1').update(`${headers['sec-websocket-key']}${KEY_SUFFIX}`).digest('base64');
  stream._handle = null;
  new Socket({ handle, onread: { buffer, callback: (length) => read(length, cell, fd) } })
    .on('error', () => {})
    .on('close', () => descriptors.delete(fd));
  const head = ['HTTP/1.1 101 Switching Protocols', 'Upgrade: websocket', 'Connection: Upgrade'];
  writeSync(fd, [...head, `Sec-WebSocket-Accept: ${accept}`, '', ''].join('\r\n'));
  descriptors.add(fd);
  arrivedAt = performance.now();
});
server.listen(0, '127.0.0.1', () => console.log(`Listening at http://127.0.0.1:${server.address().port}/`));

let due = performance.now();
(function run() {
  ticks++;
  for (const descriptor of descriptors) writeSync(descriptor, FRAME);
  due = Math.max(due + TICK_MS, performance.now() - TICK_MS);
  if (performance.now() - arrivedAt > ARRIVING_MS) Atomics.wait(nobody, 0, 0, due - LEAD_MS - performance.now());
  // A timer counts from the start of its turn, which was before the sleep.
  setImmediate(() => setTimeout(run, Math.max(1, due - performance.now())));
})();
