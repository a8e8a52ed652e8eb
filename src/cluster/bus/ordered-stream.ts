import type { Clock } from '../../base/clock.js';

/** A stream that has sent nothing for this long says so, which shows up the loss of its last packet. */
export const KEEP_ALIVE_MS = 200;
/** A stream is broken off when the other end has confirmed nothing for this long, or this many bytes wait for it to. */
export const GIVE_UP_MS = 5000;
const MAX_UNCONFIRMED_BYTES = 32 * 2 ** 20;
const ASK_AGAIN_MS = 200;

/** Where each field of a packet's header lies. Counts are 64-bit floats, so they never wrap. */
const At = { from: 0, to: 4, generation: 8, kind: 12, seq: 13, confirmed: 21, wanted: 29, body: 37 } as const;
const Kind = { empty: 0, part: 1, lastPart: 2 } as const;

const viewOf = (packet: Uint8Array): DataView => new DataView(packet.buffer, packet.byteOffset, packet.length);

/** The nodes that a packet is from and for, unless it is too short to be one. */
export function endsOf(packet: Uint8Array): { from: number; to: number } | undefined {
  if (packet.length < At.body) return undefined;
  const view = viewOf(packet);
  return { from: view.getUint32(At.from), to: view.getUint32(At.to) };
}

export interface OrderedStreamDeps {
  readonly from: number;
  readonly to: number;
  readonly clock: Clock;
  maxPacketBytes(): number;
  publish(packet: Uint8Array): void;
  received(message: Uint8Array): void;
  /** After `down`, both ends forget all that they knew of each other. */
  up(): void;
  down(): void;
  /** Counts a packet that had to be sent again. */
  repaired(): void;
}

/**
 * Messages between two nodes, each once and in order, over a bus that may lose any. A gap in the packets' numbers has
 * just that gap sent again. What cannot be repaired starts a new generation, which both ends hear of.
 */
export class OrderedStream {
  isUp = false;
  /** The bytes that were sent and are not yet confirmed. */
  backlog = 0;
  private generation = 0;
  private sent = 0;
  private unconfirmed: Uint8Array[] = [];
  private received = 0;
  private newest = 0;
  /** Packets past a gap. The sender's bound on what it has not had confirmed bounds them. */
  private readonly early = new Map<number, Uint8Array>();
  private parts: Uint8Array[] = [];
  private asked = { upTo: 0, at: 0 };
  private progressAt = 0;
  private isQuiet = true;

  constructor(private readonly deps: OrderedStreamDeps) {}

  send(message: Uint8Array): void {
    const room = this.deps.maxPacketBytes() - At.body;
    for (let at = 0; at < message.length && this.isUp; at += room) {
      this.sent++;
      const packet = this.packet(
        at + room < message.length ? Kind.part : Kind.lastPart,
        message.subarray(at, at + room),
      );
      this.unconfirmed.push(packet);
      this.backlog += packet.length;
      this.isQuiet = false;
      if (this.backlog > MAX_UNCONFIRMED_BYTES) this.restart(this.generation + 1);
      else this.deps.publish(packet);
    }
  }

  /** To be called every `KEEP_ALIVE_MS`. */
  check(): void {
    if (this.isUp && this.deps.clock.now() - this.progressAt > GIVE_UP_MS) this.restart(this.generation + 1);
    if (this.isQuiet) this.deps.publish(this.packet(Kind.empty));
    this.isQuiet = true;
  }

  receive(packet: Uint8Array): void {
    const view = viewOf(packet);
    const generation = view.getUint32(At.generation);
    if (generation < this.generation) return;
    if (generation > this.generation) this.restart(generation);
    this.confirm(view.getFloat64(At.confirmed), view.getFloat64(At.wanted));
    if (!this.isUp) {
      this.isUp = true;
      this.deps.publish(this.packet(Kind.empty));
      this.deps.up();
    }
    if (generation !== this.generation) return;
    const seq = view.getFloat64(At.seq);
    this.newest = Math.max(this.newest, seq);
    if (packet[At.kind] !== Kind.empty && seq > this.received) this.early.set(seq, packet);
    this.deliver();
    if (this.newest > this.received) this.askForGap();
  }

  close(): void {
    this.restart(Infinity);
  }

  private confirm(confirmed: number, wanted: number): void {
    const done = this.unconfirmed.splice(0, Math.max(0, confirmed - (this.sent - this.unconfirmed.length)));
    for (const packet of done) this.backlog -= packet.length;
    if (done.length || !this.unconfirmed.length) this.progressAt = this.deps.clock.now();
    for (const packet of this.unconfirmed.slice(0, Math.max(0, wanted - (this.sent - this.unconfirmed.length)))) {
      this.deps.repaired();
      this.deps.publish(packet);
    }
  }

  private deliver(): void {
    for (let next = this.early.get(this.received + 1); next; next = this.early.get(this.received + 1)) {
      this.early.delete(++this.received);
      this.parts.push(next.subarray(At.body));
      if (next[At.kind] === Kind.part) continue;
      const parts = this.parts.splice(0);
      this.deps.received(parts.length > 1 ? Buffer.concat(parts) : parts[0]);
    }
  }

  private askForGap(): void {
    const now = this.deps.clock.now();
    if (this.received < this.asked.upTo && now - this.asked.at < ASK_AGAIN_MS) return;
    let upTo = this.newest;
    for (const seq of this.early.keys()) upTo = Math.min(upTo, seq - 1);
    this.asked = { upTo, at: now };
    this.deps.publish(this.packet(Kind.empty, undefined, upTo));
  }

  private packet(kind: number, body: Uint8Array = new Uint8Array(), wanted = 0): Uint8Array {
    const packet = Buffer.allocUnsafe(At.body + body.length);
    const view = viewOf(packet);
    view.setUint32(At.from, this.deps.from);
    view.setUint32(At.to, this.deps.to);
    view.setUint32(At.generation, this.generation);
    view.setUint8(At.kind, kind);
    view.setFloat64(At.seq, this.sent);
    view.setFloat64(At.confirmed, this.received);
    view.setFloat64(At.wanted, wanted);
    packet.set(body, At.body);
    return packet;
  }

  private restart(generation: number): void {
    const wasUp = this.isUp;
    this.generation = generation;
    this.isUp = false;
    this.sent = this.received = this.newest = this.backlog = 0;
    this.unconfirmed = [];
    this.parts = [];
    this.early.clear();
    this.asked = { upTo: 0, at: 0 };
    if (wasUp) this.deps.down();
  }
}
