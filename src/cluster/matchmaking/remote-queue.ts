import { LobbyError } from '../../lobby/errors.js';
import type { QueueWish } from '../../lobby/matchmaking/queue.js';
import type { Ticket } from '../../lobby/sessions/session.js';
import type { Match, QueueProgress } from '../../wire/messages/lobby.js';
import type { Peer } from '../bus/peer.js';
import type { Peers } from '../bus/peers.js';
import { insist } from '../bus/retry.js';
import { codeOf, moved } from '../errors.js';
import { matchmakerAmong } from './matchmaker.js';

interface Waiting {
  readonly wish: QueueWish;
  readonly since: number;
  /** The node that has the ticket. */
  desk?: Peer;
  progress?: QueueProgress;
  onProgress(progress: QueueProgress): void;
  /** A matchmaker has the ticket, which need not be the one that was asked first. */
  accepted(): void;
  settle(outcome: Match | Error): void;
}

/** The places that this node's sessions have in the matchmaker's queue. They follow it when it changes, keeping their wait. */
export class FarQueue {
  private readonly waiting = new Map<number, Waiting>();
  private lastNumber = 0;

  constructor(private readonly peers: Peers) {
    peers.onNote('queued', (peer, number, progress) => {
      const waiting = this.waiting.get(number);
      if (waiting?.desk === peer) waiting.onProgress((waiting.progress = progress));
    });
    peers.onNote('matched', (peer, number, outcome) => {
      const waiting = this.waiting.get(number);
      if (waiting?.desk === peer)
        waiting.settle('code' in outcome ? new LobbyError(outcome.code, outcome.message) : outcome);
    });
    peers.on('down', () => this.follow()).on('up', () => this.follow());
  }

  async add(wish: QueueWish, onProgress: Waiting['onProgress']): Promise<Ticket> {
    const number = ++this.lastNumber;
    const waiting: Waiting = { wish, since: this.peers.clock.now(), onProgress, accepted() {}, settle() {} };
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
      progress: () => ({ ...(waiting.progress as QueueProgress), waitedMs: this.waitOf(waiting) }),
      cancel(why = new LobbyError('cancelled', 'You left the queue')) {
        waiting.desk?.tell('unqueue', number);
        waiting.settle(why);
      },
    };
  }

  /** Hands the tickets to the matchmaker, if that is another node by now. */
  follow(): void {
    const matchmaker = matchmakerAmong(this.peers);
    for (const [number, waiting] of this.waiting) {
      const { desk } = waiting;
      if (!desk || desk === matchmaker) continue;
      desk.tell('unqueue', number);
      waiting.desk = undefined;
      void this.submit(number, waiting);
    }
  }

  private waitOf({ since }: Waiting): number {
    return Math.round(this.peers.clock.now() - since);
  }

  private async submit(number: number, waiting: Waiting): Promise<void> {
    const ask = async (): Promise<void> => {
      if (!this.waiting.has(number)) return;
      const desk = matchmakerAmong(this.peers);
      if (!desk) throw moved();
      waiting.desk = desk;
      const wish = { ...waiting.wish, waitedMs: this.waitOf(waiting) };
      await desk.ask('enqueue', number, wish).then(
        (progress) => {
          waiting.progress ??= progress;
          waiting.accepted();
        },
        // A broken link has had the ticket handed on already.
        (error) => codeOf(error) === 'unavailable' || Promise.reject(error),
      );
    };
    await insist(this.peers, ask).catch(waiting.settle);
  }
}
