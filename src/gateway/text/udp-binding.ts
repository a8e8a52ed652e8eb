import { createHmac, randomBytes, timingSafeEqual } from 'node:crypto';
import type { Clock } from '../../base/clock.js';
import { LIMITS } from '../../lobby/limits/limit-table.js';
import { plainIp } from '../network/client-address.js';
import { type Address, addressName } from '../network/udp-address.js';
import { line } from './line.js';

/** A challenge can be answered in the period in which it was made, and in the next. */
const CHALLENGE_PERIOD_MS = 10_000;

/** A text session, as far as its handshake goes. */
export interface Bindable {
  readonly id: number;
  /** Where its TCP connection comes from. */
  readonly from: { readonly ip: string };
  /** 48 hex digits, so that the challenge is shorter than the datagram that asks for it. */
  readonly token: string;
  address: Address | undefined;
  bound(): void;
  /** Counts a datagram against the session's limits, and says whether to take it. */
  admits(bytes: number): boolean;
  receive(text: string): void;
}

interface Binding {
  readonly session: Bindable;
  /** Counts the session's bindings, so that a nonce works once. */
  bindings: number;
  /** What bound the session. Clients may send it twice, to beat loss. */
  nonce?: string;
}

/** Binds UDP addresses to text sessions, and passes on the datagrams of those that are bound. */
export class UdpGateway {
  private readonly secret = randomBytes(32);
  private readonly byId = new Map<number, Binding>();
  private readonly byToken = new Map<string, Binding>();
  private readonly byAddress = new Map<string, Binding>();

  constructor(
    readonly send: (data: string | Uint8Array, to: Address) => void,
    private readonly bareIds: boolean,
    private readonly clock: Clock,
    private readonly maxBytes: number = LIMITS.maxDatagramBytes.byDefault,
  ) {}

  add(session: Bindable): void {
    const binding = { session, bindings: 0 };
    this.byId.set(session.id, binding);
    this.byToken.set(session.token, binding);
  }

  /** The session keeps its `address`, so that a farewell can still be sent there. */
  remove({ id, token, address }: Bindable): void {
    if (address) this.byAddress.delete(addressName(address));
    this.byId.delete(id);
    this.byToken.delete(token);
  }

  isBound(address: Address): boolean {
    return this.byAddress.has(addressName(address));
  }

  receive(datagram: Buffer, from: Address): void {
    const sender = this.byAddress.get(addressName(from));
    if ((sender && !sender.session.admits(datagram.length)) || datagram.length > this.maxBytes) return;
    const text = datagram.toString();
    // A pipe into `nc -u` may put the handshake and the first move in one datagram.
    const [, word = '', rest = ''] = /^\s*([0-9a-f]+)[ \t\r]*(?:\n(.*))?$/s.exec(text) ?? [];
    const challenged = this.byToken.get(word);
    if (challenged && !sender && !challenged.session.admits(datagram.length)) return;
    if (challenged) this.send(line('challenge', this.nonce(challenged, from, 0)), from);
    else if (word === sender?.nonce || this.bindByNonce(word, from) || (!sender && this.bindById(word, from))) {
      if (rest) this.byAddress.get(addressName(from))?.session.receive(rest);
    } else sender?.session.receive(text);
  }

  /** The nonce names the session and is signed for one address, so nothing is remembered of who was challenged. */
  private nonce({ session, bindings }: Binding, to: Address, periodsAgo: number): string {
    const period = Math.floor(this.clock.now() / CHALLENGE_PERIOD_MS) - periodsAgo;
    const signature = createHmac('sha256', this.secret).update(
      `${session.token} ${bindings} ${addressName(to)} ${period}`,
    );
    return session.id.toString(16).padStart(10, '0') + signature.digest('hex').slice(0, 24);
  }

  private bindByNonce(word: string, from: Address): boolean {
    const binding = word.length === 34 ? this.byId.get(Number.parseInt(word.slice(0, 10), 16)) : undefined;
    if (
      !binding ||
      ![0, 1].some((ago) => timingSafeEqual(Buffer.from(this.nonce(binding, from, ago)), Buffer.from(word)))
    )
      return false;
    binding.nonce = word;
    this.bind(binding, from);
    return true;
  }

  private bindById(word: string, from: Address): boolean {
    const binding = this.bareIds && /^[1-9]\d*$/.test(word) ? this.byId.get(Number(word)) : undefined;
    if (!binding || binding.session.address || binding.session.from.ip !== plainIp(from.address)) return false;
    this.bind(binding, from);
    return true;
  }

  private bind(binding: Binding, { address, port }: Address): void {
    const { session } = binding;
    const name = addressName({ address, port });
    const displaced = this.byAddress.get(name);
    if (displaced) displaced.session.address = undefined;
    if (session.address) this.byAddress.delete(addressName(session.address));
    this.byAddress.set(name, binding);
    session.address = { address, port };
    binding.bindings++;
    session.bound();
  }
}
