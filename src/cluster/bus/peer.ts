import type { Clock } from '../../base/clock.js';
import { PendingRequests } from '../../base/pending-requests.js';
import { LobbyError, tooMany } from '../../lobby/errors.js';
import { decodeStored, encodeStored } from '../../world/journal/records.js';
import { unreachable } from '../errors.js';
import type { NodeStatus } from '../membership/lease.js';
import type { Notes, Questions, RemoteError } from '../messages.js';
import type { OrderedStream } from './ordered-stream.js';

/** Past this many unconfirmed bytes, inputs are refused. */
const MAX_BACKLOG_BYTES = 8 * 2 ** 20;
const MAX_OPEN_QUESTIONS = 50_000;
const PING_MS = 1000;
/** What is left of a slow round trip after each quicker one. */
const SLOW_TRIP_DECAY = 0.7;

type Message = [type: string, ...rest: unknown[]];

export interface PeerParent {
  readonly clock: Clock;
  noted(peer: Peer, type: string, rest: unknown[]): void;
  asked(peer: Peer, type: string, rest: unknown[]): unknown;
  remoteErrorOf(error: unknown): RemoteError;
}

/** Another node, or this one. All that is said to it in one turn of the event loop leaves as one batch. */
export class Peer {
  /** Absent for this node itself, whose batches stay off the bus. */
  readonly stream: OrderedStream | undefined;
  private batch: Message[] = [];
  private readonly questions = new PendingRequests();
  /** Counts the times that the stream has broken. No answer outlives one. */
  private life = 0;
  private isClosed = false;
  private isFlushing = false;
  private cancelFlush: (() => void) | undefined;
  private flushAt = Infinity;
  private pingedAt = -Infinity;
  private slowTripMs: number | undefined;

  constructor(
    readonly id: number,
    public status: NodeStatus,
    private readonly parent: PeerParent,
    openStream?: (peer: Peer) => OrderedStream,
  ) {
    this.stream = openStream?.(this);
  }

  get isUp(): boolean {
    return !this.isClosed && (this.stream?.isUp ?? true);
  }

  get isBehind(): boolean {
    return (this.stream?.backlog ?? 0) > MAX_BACKLOG_BYTES;
  }

  /** About the slowest of the last few round trips. They are measured for as long as someone looks. */
  roundTripMs(now: number): number {
    if (now - this.pingedAt >= PING_MS) {
      this.pingedAt = now;
      const note = (): void => {
        this.slowTripMs = Math.max(this.parent.clock.now() - now, (this.slowTripMs ?? 0) * SLOW_TRIP_DECAY);
      };
      this.ask('ping').then(note, () => {});
    }
    return this.slowTripMs ?? Infinity;
  }

  /** The newest note, while it has not left and may still be added to. */
  get unsent(): unknown[] | undefined {
    return this.batch.at(-1);
  }

  tell<Type extends keyof Notes>(type: Type, ...rest: Notes[Type]): void {
    this.send([type, ...rest]);
  }

  /** For what clients send, of which there is much. It waits until `time` at most, for more to share its packet. */
  tellBy<Type extends keyof Notes>(time: number, type: Type, ...rest: Notes[Type]): void {
    if (!this.isUp) return;
    this.batch.push([type, ...rest]);
    if (time >= this.flushAt) return;
    const { clock } = this.parent;
    this.flushAt = time;
    this.cancelFlush?.();
    this.cancelFlush = clock.after(time - clock.now(), () => this.flush());
  }

  ask<Type extends keyof Questions>(type: Type, ...rest: Questions[Type][0]): Promise<Questions[Type][1]> {
    return this.questions.ask((id) => {
      if (!this.isUp) throw unreachable();
      if (this.questions.size >= MAX_OPEN_QUESTIONS) throw tooMany('requests wait for one node', MAX_OPEN_QUESTIONS);
      // A question may hold what a client gave. If that cannot be encoded, it must not take the batch down.
      this.send(['?', id, type, encodeStored(rest)]);
    });
  }

  private send(message: Message): void {
    if (!this.isUp) return;
    this.batch.push(message);
    if (this.isFlushing) return;
    this.isFlushing = true;
    queueMicrotask(() => this.flush());
  }

  private flush(): void {
    const { batch, stream } = this;
    this.isFlushing = false;
    this.cancelFlush?.();
    this.cancelFlush = undefined;
    this.flushAt = Infinity;
    if (!batch.length) return;
    this.batch = [];
    if (stream) stream.send(encodeStored(batch));
    else this.take(batch);
  }

  receive(bytes: Uint8Array): void {
    this.take(decodeStored<Message[]>(bytes));
  }

  private take(batch: readonly Message[]): void {
    const { life } = this;
    for (const [type, ...rest] of batch) {
      if (life !== this.life) return;
      if (type === '?') void this.answer(...(rest as [number, string, Uint8Array]));
      else if (type === '!') this.settle(...(rest as [number, unknown, RemoteError | undefined]));
      else this.parent.noted(this, type, rest);
    }
  }

  private async answer(asked: number, type: string, question: Uint8Array): Promise<void> {
    const { life, parent } = this;
    let outcome: [value: unknown, remoteError?: RemoteError];
    try {
      outcome = [await parent.asked(this, type, decodeStored(question))];
    } catch (error) {
      outcome = [undefined, parent.remoteErrorOf(error)];
    }
    if (life === this.life) this.send(['!', asked, ...outcome]);
  }

  private settle(asked: number, value: unknown, remoteError: RemoteError | undefined): void {
    if (remoteError)
      this.questions.reject(asked, new LobbyError(remoteError.code, remoteError.message, remoteError.refusal));
    else this.questions.resolve(asked, value);
  }

  /** Forgets what was under way when the stream broke. */
  broke(): void {
    this.life++;
    this.batch = [];
    this.questions.rejectAll(unreachable);
  }

  close(): void {
    this.isClosed = true;
    this.cancelFlush?.();
  }
}
