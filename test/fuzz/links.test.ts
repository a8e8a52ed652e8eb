import { DropCounts } from '../../src/gateway/datagram/drop-counts.js';
import { UdpLinks } from '../../src/gateway/datagram/udp-links.js';
import { Duplex } from '../../src/link/duplex.js';
import { Link } from '../../src/link/link.js';
import { seal } from '../../src/link/node/encryption.js';
import { encodePacket, MAX_DATAGRAM_BYTES } from '../../src/link/packet.js';
import { plainDatagram, receivePlain } from '../../src/link/plain-carrier.js';
import { MAX_MESSAGE_BYTES } from '../../src/wire/messages/input.js';
import { ManualClock } from '../support/in-memory/manual-clock.js';
import type { Dice } from './dice.js';
import { ensure, fuzz } from './harness.js';
import { EDGES, mutatedBytes } from './mutations.js';

const SILENT = { info() {}, warn() {}, error() {} };
const MARKER = 0xfe;

/** The server's end of a connection with a link, which answers every message. */
function connection() {
  const clock = new ManualClock();
  const state = { clock, number: 0, sent: 0, chunks: 0 };
  function carry(number: number, body: Uint8Array) {
    ensure(plainDatagram(number, body).length <= MAX_DATAGRAM_BYTES, 'It is answered with too long a datagram');
    state.sent = number;
  }
  const link = new Link({ carry, release() {} }, { clock, eager: false, maxMessageBytes: MAX_MESSAGE_BYTES });
  const duplex = new Duplex({ send() {}, backlog: () => 0, close() {} }, clock, {
    message: (message) => duplex.send(message),
    failed(error) {
      throw error;
    },
    closed(_code, reason) {
      ensure(!/^Malformed message: (?!A marker)/.test(reason), reason);
    },
  });
  duplex.adopt(link);
  clock.advance(0);
  return Object.assign(state, { link });
}

/** The packet that a client might send next, with a number off or at an edge now and then. */
function nextPacket(state: ReturnType<typeof connection>, dice: Dice) {
  const near = (right: number) =>
    dice.oneIn(40) ? dice.pick(EDGES) : Math.max(0, right + (dice.oneIn(8) ? dice.below(7) - 3 : 0));
  if (dice.oneIn(100)) return { kind: 'close', code: dice.below(65_536), reason: 'é'.repeat(dice.size(200)) };
  if (dice.oneIn(20)) return { kind: dice.pick(['challenge', 'response']), token: dice.bytes(8) };
  const first = near(state.chunks);
  const chunks = Array.from({ length: dice.below(3) }, (_, i) => ({
    index: first + i,
    last: !dice.oneIn(3),
    text: dice.oneIn(2),
    bytes: dice.oneIn(20) ? Uint8Array.of(MARKER, 0, 0, 0, 0, 0, dice.below(9)) : dice.bytes(1 + dice.size(550)),
  }));
  if (first === state.chunks) state.chunks += chunks.length;
  const newest = near(Math.max(0, state.sent - 3));
  const ack = { newest, delayMs: near(5), before: dice.below(2 ** 32), delivered: near(dice.below(9)) };
  return { kind: 'data', wantsAck: !dice.oneIn(4), ack: dice.oneIn(6) ? undefined : ack, chunks };
}

fuzz('link packets and fragments', () => {
  let state = connection();
  let last: Uint8Array = new Uint8Array(16);
  return {
    make(dice) {
      if (state.link.isClosed) state = connection();
      const number = dice.oneIn(200) ? dice.pick(EDGES) % 2 ** 48 : state.number++;
      const valid = plainDatagram(number, encodePacket(nextPacket(state, dice)));
      const datagram = dice.oneIn(4) ? mutatedBytes(valid, last, dice, 2 * MAX_DATAGRAM_BYTES) : valid;
      last = valid;
      return { datagram, thenMs: dice.oneIn(30) ? dice.below(3000) : dice.below(30) };
    },
    take({ datagram, thenMs }) {
      const dropped = receivePlain(state.link, datagram);
      state.clock.advance(thenMs);
      const { roundTripMs, window } = state.link.outbox.path;
      ensure(roundTripMs >= 0 && window > 0, 'It spoils the measures of the path');
      return !dropped;
    },
  };
});

fuzz('sealed datagrams', () => {
  const clock = new ManualClock();
  let answered = 0;
  const settings = { clock, eager: false, maxMessageBytes: MAX_MESSAGE_BYTES };
  const links = new UdpLinks(
    ({ length }) => (answered += length),
    { port: 1 },
    settings,
    new DropCounts(clock, SILENT),
  );
  const { grant } = links.grant();
  const key = Buffer.from(grant.clientKey, 'base64');
  const body = encodePacket({ kind: 'data', wantsAck: false, ack: undefined, chunks: [] }).slice();
  let number = 0;
  let last = seal(key, grant.link, number++, body);
  return {
    make(dice) {
      const valid = seal(key, grant.link, number++, body);
      const datagram = dice.oneIn(20) ? valid : mutatedBytes(valid, last, dice, 2 * MAX_DATAGRAM_BYTES);
      const isNew = datagram.equals(valid);
      if (isNew) last = valid;
      return { datagram, isNew };
    },
    take({ datagram, isNew }) {
      answered = 0;
      links.receive(datagram, { address: '127.0.0.1', port: 2 });
      ensure(isNew ? answered > 0 && answered <= datagram.length : !answered, `It is answered with ${answered} bytes`);
      return isNew;
    },
  };
});
