import { BatchBuilder } from './protocol/batch.js';
import type { HostStatus, Report, ReportBatch } from './protocol/messages.js';

/** With nothing to report, the count of batches handled is still sent now and then, since it bounds the inputs. */
const CONFIRM_EVERY = 32;

/** The way back to a sender. */
export interface SenderLine {
  send(batch: ReportBatch): void;
  /** Whether the other end has fallen behind. Worlds then skip ticks, so that nothing piles up. */
  isCongested(): boolean;
}

/** Someone who sends a host commands, and is sent frames: the server's own process, or a socket worker. */
export class Sender {
  readonly reports = new BatchBuilder<Report>((packed) => ({ type: 'frames', packed }));
  /** The newest of its batches that the host has handled, and how many it has been sent. */
  handled = 0;
  sent = 0;
  private confirmed = 0;

  constructor(
    readonly id: number,
    readonly line: SenderLine,
  ) {}

  get hasNews(): boolean {
    return !this.reports.isEmpty || this.handled - this.confirmed >= CONFIRM_EVERY;
  }

  flush(sentAt: number, nextTick: number, status?: HostStatus): void {
    this.confirmed = this.handled;
    this.sent++;
    this.line.send({ handled: this.handled, reports: this.reports.take(), sentAt, nextTick, status });
  }
}
