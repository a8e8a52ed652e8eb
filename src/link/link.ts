import type { Clock } from '../base/clock.js';
import { WireError } from '../wire/codecs/bits.js';
import { Close } from '../wire/messages/lobby.js';
import { Inbox, type Message } from './inbox.js';
import { Outbox } from './outbox.js';
import { type Chunk, decodePacket, encodePacket, type Packet } from './packet.js';
import { PacketWindow } from './packet-window.js';
import { ACK_DELAY_MS, RIDE_MS } from './path-quality.js';

/** A link that has had nothing new acknowledged for this long is dead. */
export const LINK_TIMEOUT_MS = 5000;
/** Each end sends a packet at least this often, and more often while the other end is silent. */
const KEEP_ALIVE_MS = 1000;
const PROBE_MS = 200;
const ACK_EVERY = 8;
/** A close is not acknowledged, so it is sent several times. If all are lost, the timeout ends the link. */
const CLOSE_COPIES = 3;

/** What moves a link's packets: encrypted UDP, or a WebRTC data channel. */
export interface Carrier {
  /** `body` is overwritten after the call. */
  carry(number: number, body: Uint8Array): void;
  release(): void;
}

export interface LinkListener {
  /** Packets have got through both ways. */
  opened(): void;
  message(message: Message): void;
  /** The other end closed the link, or it timed out or broke. */
  closed(code: number, reason: string): void;
  /** This end threw while it took a packet or sent what was due. The link has ended, and `closed` is not called. */
  failed(error: unknown): void;
}

export interface LinkSettings {
  readonly clock: Clock;
  /** Whether to repeat all that is sent until it is acknowledged. Clients do, for their inputs. */
  readonly eager: boolean;
  readonly maxMessageBytes: number;
}

/** Why a packet that was not forged was dropped all the same. */
export type Dropped = 'replayed' | 'malformed';

/**
 * A reliable, ordered stream of messages each way, over packets that may be lost, copied and reordered. On a lossy
 * path each packet also holds the chunks just before its own, so one loss keeps nothing waiting for a round trip.
 */
export class Link {
  isOpen = false;
  isClosed = false;
  #listener: LinkListener | undefined;
  #heardAt: number;
  /** Opening takes three round trips, so until this moment any packet keeps the link from timing out. */
  readonly #openBy: number;
  readonly outbox: Outbox;
  readonly inbox: Inbox;
  private readonly window = new PacketWindow();
  readonly #clock: Clock;
  private nextNumber = 0;
  #newestAt = 0;
  #unacked = 0;
  #ackAt = Infinity;
  #askedAt = -Infinity;
  /** By when the next input is likely to leave. */
  #rideBy = 0;
  readonly #rideMs: number;
  #timerDue = Infinity;
  #cancelTimer: (() => void) | undefined;
  readonly #carrier: Carrier;

  constructor(carrier: Carrier, { clock, eager, maxMessageBytes }: LinkSettings) {
    this.#carrier = carrier;
    this.#clock = clock;
    this.#rideMs = eager ? RIDE_MS : 0;
    this.#heardAt = clock.now();
    this.#openBy = clock.now() + 2 * LINK_TIMEOUT_MS;
    this.outbox = new Outbox(eager);
    this.inbox = new Inbox(maxMessageBytes);
    this.#wakeAt(this.#heardAt, this.#heardAt);
  }

  /** A carrier makes a link before any connection has taken it. Until then, nobody hears it. */
  listen(listener: LinkListener): void {
    this.#listener = listener;
  }

  /** Bytes must not change afterwards. */
  send(message: Message): void {
    if (this.isClosed) return;
    const now = this.#clock.now();
    this.#rideBy = now + this.#rideMs;
    this.outbox.push(message, now);
    this.#flush(now);
  }

  /** Makes a packet that asks the other end to send `token` back. The carrier sends it where it likes. */
  challenge(token: Uint8Array): { number: number; body: Uint8Array } {
    return { number: this.nextNumber++, body: encodePacket({ kind: 'challenge', token }) };
  }

  /** Takes a packet that the carrier knows to be the other end's, and is done with `body`. Returns nothing if it `failed`. */
  receive(number: number, body: Uint8Array): Packet | Dropped | undefined {
    try {
      return this.#take(number, body);
    } catch (error) {
      this.#fail(error);
    }
  }

  #fail(error: unknown): void {
    if (!this.isClosed) this.#shut();
    this.#listener?.failed(error);
  }

  #take(number: number, body: Uint8Array): Packet | Dropped {
    if (this.isClosed || !this.window.accept(number)) return 'replayed';
    const now = this.#clock.now();
    if (number === this.window.newest) this.#newestAt = now;
    let packet: Packet;
    let messages: Message[] = [];
    try {
      packet = decodePacket(body);
      if (packet.kind === 'data') {
        if (packet.ack && packet.ack.newest >= this.nextNumber)
          throw new WireError('A packet that was never sent is acknowledged');
        messages = this.inbox.take(packet.chunks);
      }
    } catch (error) {
      if (!(error instanceof WireError)) throw error;
      this.close(Close.refused, `Malformed packet: ${error.message}`);
      this.#listener?.closed(Close.refused, `Malformed packet: ${error.message}`);
      return 'malformed';
    }
    // Only an ack of something new shows that packets still get through both ways.
    if (packet.kind === 'data' && packet.ack && packet.ack.newest > this.outbox.newestAcked) this.#heardAt = now;
    else if (!this.isOpen && now < this.#openBy) this.#heardAt = now;
    if (packet.kind === 'close') this.end(packet.code, packet.reason);
    else if (packet.kind === 'challenge') this.#transmit({ kind: 'response', token: packet.token });
    else if (packet.kind === 'data') this.#takeData(packet, messages, now);
    return packet;
  }

  #takeData({ ack, wantsAck }: Packet & { kind: 'data' }, messages: readonly Message[], now: number): void {
    if (wantsAck) {
      const urgent = ++this.#unacked >= ACK_EVERY || this.inbox.earlyBytes > 0 || !this.isOpen;
      this.#ackAt = Math.min(this.#ackAt, urgent ? now : Math.max(now + ACK_DELAY_MS, this.#rideBy));
    }
    if (ack) this.outbox.acknowledge(ack, now);
    if (ack && !this.isOpen) {
      this.isOpen = true;
      this.#listener?.opened();
    }
    for (const message of messages) if (!this.isClosed) this.#listener?.message(message);
    this.#flush(now);
  }

  /** Asks for an ack at once, as when the path has changed. */
  probe(): void {
    this.#askedAt = -Infinity;
    this.#flush();
  }

  /** Brings the timeout forward, to this long and two round trips from now. */
  requireAnswerWithin(ms: number): void {
    const deadline = this.#clock.now() + ms + 2 * this.outbox.path.roundTripMs;
    this.#heardAt = Math.min(this.#heardAt, deadline - LINK_TIMEOUT_MS);
    this.probe();
  }

  /** The listener is not told. */
  close(code: number, reason: string): void {
    if (this.isClosed) return;
    for (let i = 0; i < CLOSE_COPIES; i++) this.#transmit({ kind: 'close', code, reason });
    this.#shut();
  }

  #shut(): void {
    this.isClosed = true;
    this.#cancelTimer?.();
    this.#carrier.release();
  }

  /** Ends the link without a word to the other end, and tells the listener. */
  end(code: number, reason: string): void {
    if (this.isClosed) return;
    this.#shut();
    this.#listener?.closed(code, reason);
  }

  #transmit(packet: Packet): void {
    this.#carrier.carry(this.nextNumber++, encodePacket(packet));
  }

  #keepAliveAt(now: number): number {
    return this.#askedAt + (this.isOpen && now - this.#heardAt < 1.5 * KEEP_ALIVE_MS ? KEEP_ALIVE_MS : PROBE_MS);
  }

  #flush(now = this.#clock.now()): void {
    if (this.isClosed) return;
    const { outbox } = this;
    outbox.declareLosses(now);
    for (;;) {
      const keepAlive = now >= this.#keepAliveAt(now);
      const regardless = keepAlive || now >= this.#ackAt;
      const chunks = outbox.pick(now, regardless);
      if (!chunks.length && !regardless) break;
      this.#sendData(chunks, keepAlive || chunks.length > 0, now);
    }
    this.#wakeAt(
      Math.min(this.#ackAt, this.#keepAliveAt(now), outbox.nextDeadline(now), this.#heardAt + LINK_TIMEOUT_MS),
      now,
    );
  }

  #sendData(chunks: readonly Chunk[], wantsAck: boolean, now: number): void {
    const { newest, before } = this.window;
    const ack =
      newest < 0
        ? undefined
        : { newest, before, delayMs: Math.round(now - this.#newestAt), delivered: this.inbox.delivered };
    if (wantsAck) {
      // Packets that are sent while the path is being proved go nowhere, and must not count as loss.
      if (this.isOpen || chunks.length) this.outbox.launch(this.nextNumber, chunks, now);
      this.#askedAt = now;
    }
    this.#unacked = 0;
    this.#ackAt = Infinity;
    this.#transmit({ kind: 'data', wantsAck, ack, chunks });
  }

  /** The timer is only ever moved earlier. One that fires too soon finds nothing to do, and is set again. */
  #wakeAt(due: number, now: number): void {
    if (due >= this.#timerDue || this.isClosed) return;
    this.#cancelTimer?.();
    this.#timerDue = due;
    this.#cancelTimer = this.#clock.after(due - now, this.#wake);
  }

  readonly #wake = (): void => {
    this.#timerDue = Infinity;
    try {
      const now = this.#clock.now();
      if (now - this.#heardAt < LINK_TIMEOUT_MS) this.#flush(now);
      else this.end(Close.broken, 'The link timed out');
    } catch (error) {
      // The timer is not set again, so the link would never even time out.
      this.#fail(error);
    }
  };
}
