import { LobbyError } from '../../lobby/errors.js';
import type { QueueRequest } from '../../lobby/matchmaking/queue.js';
import type { Ticket } from '../../lobby/sessions/session.js';
import type { Match, QueueProgress } from '../../wire/messages/lobby.js';
import type { Peer } from '../bus/peer.js';
import type { Peers } from '../bus/peers.js';
import { withRetries } from '../bus/retry.js';
import { codeOf, moved } from '../errors.js';
import { matchmakerAmong } from './matchmaker.js';

interface Waiting {
  readonly request: QueueRequest;
  readonly since: number;
  /** The node that has the ticket. */
  sentTo?: Peer;
  progress?: QueueProgress;
  onProgress(progress: QueueProgress): void;
  /** A matchmaker has the ticket, which need not be the one that was asked first. */
  accepted(): void;
  settle(outcome: Match | Error): void;
}

/** The places that this node's sessions have in the matchmaker's queue. They follow it when it changes, keeping their wait. */
export class RemoteQueue {
  private readonly waiting = new Map<number, Waiting>();
  private lastNumber = 0;

  constructor(private readonly peers: Peers) {
    peers.onNote('queued', (peer, number, progress) => {
      const waiting = this.waiting.get(number);
      if (waiting?.sentTo === peer) waiting.onProgress((waiting.progress = progress));
    });
    peers.onNote('matched', (peer, number, outcome) => {
      const waiting = this.waiting.get(number);
      if (waiting?.sentTo === peer)
        waiting.settle('code' in outcome ? new LobbyError(outcome.code, outcome.message) : outcome);
    });
    peers.on('down', () => this.follow()).on('up', () => this.follow());
  }

  async add(request: QueueRequest, onProgress: Waiting['onProgress']): Promise<Ticket> {
    const number = ++this.lastNumber;
    const since = this.peers.clock.now() - (request.waitedMs ?? 0);
    const waiting: Waiting = { request, since, onProgress, accepted() {}, settle() {} };
    const accepted = new Promise<void>((resolve) => {
      waiting.accepted = resolve;
    });
    const matched = new Promise<Match>((resolve, reject) => {
      waiting.settle = (outcome) => {
        this.waiting.delete(number);
        if (outcome instanceof Error) reject(outcome);
        else resolve(outcome);
      };
    });
    this.waiting.set(number, waiting);
    void this.submit(number, waiting);
    await Promise.race([accepted, matched]);
    return {
      matched,
      companions: request.companions,
      progress: () => ({ ...(waiting.progress as QueueProgress), waitedMs: this.waitOf(waiting) }),
      cancel(why = new LobbyError('cancelled', 'You left the queue')) {
        waiting.sentTo?.tell('unqueue', number);
        waiting.settle(why);
      },
    };
  }

  /** Hands the tickets to the matchmaker, if that is another node by now. */
  follow(): void {
    const matchmaker = matchmakerAmong(this.peers);
    for (const [number, waiting] of this.waiting) {
      const { sentTo } = waiting;
      if (!sentTo || sentTo === matchmaker) continue;
      sentTo.tell('unqueue', number);
      waiting.sentTo = undefined;
      void this.submit(number, waiting);
    }
  }

  private waitOf({ since }: Waiting): number {
    return Math.round(this.peers.clock.now() - since);
  }

  private async submit(number: number, waiting: Waiting): Promise<void> {
    const ask = async (): Promise<void> => {
      if (!this.waiting.has(number)) return;
      const sentTo = matchmakerAmong(this.peers);
      if (!sentTo) throw moved();
      waiting.sentTo = sentTo;
      const request = { ...waiting.request, waitedMs: this.waitOf(waiting) };
      await sentTo.ask('enqueue', number, request).then(
        (progress) => {
          waiting.progress ??= progress;
          waiting.accepted();
        },
        // A broken stream has had the ticket handed on already.
        (error) => codeOf(error) === 'unavailable' || Promise.reject(error),
      );
    };
    await withRetries(this.peers, ask).catch(waiting.settle);
  }
}
