import { createHash } from 'node:crypto';
import type { Clock } from '../../base/clock.js';
import { cutText } from '../../base/cut-text.js';
import { messageOf, stackOf } from '../../base/errors.js';
import { ValueError } from '../../game/schema/values.js';
import type { JournalRecord } from '../../world/journal/records.js';
import type { GameFailure } from '../protocol/failures.js';

/** After a world's first failure, its further ones are counted for this long, and reported together. */
const REPORT_EVERY_MS = 1000;
const MAX_STACK = 4000;
const MAX_PLACES = 32;
const MAX_MESSAGES = 256;
/** How many lines of a stack tell one place from another. A check of the engine's may take up the first few. */
const PLACE_FRAMES = 6;

/** The message is no part of the key, since it may quote a player. Only the name of a field is taken from it. */
function keyOf(about: string, error: unknown, stack: string): string {
  const field = error instanceof ValueError ? error.message.split(' ', 1)[0] : '';
  const frames = stack.split('\n').filter((line) => /^\s+at /.test(line));
  const callers = frames.findIndex((line) => / _?Simulation\./.test(line));
  const place = frames.slice(0, callers < 0 ? PLACE_FRAMES : Math.min(callers, PLACE_FRAMES));
  return createHash('sha256')
    .update([about, field, ...place].join('\n'))
    .digest('hex')
    .slice(0, 16);
}

/** Counts one world's failures by their place, so that a rule which throws in every tick costs little. */
export class FailureReports {
  private readonly unsent = new Map<string, GameFailure & { count: number }>();
  /** By rule and message. Reading a stack is what costs, because of its source map. */
  private readonly keys = new Map<string, string>();
  private cancelWait: (() => void) | undefined;

  constructor(
    private readonly clock: Clock,
    private readonly send: (failures: GameFailure[]) => void,
    /** Runs something as a batch of its own. */
    private readonly resume: (action: () => void) => void,
  ) {}

  add(rule: string, outcome: GameFailure['outcome'], error: unknown, recordOf: () => JournalRecord | undefined): void {
    const { keys, unsent } = this;
    const message = messageOf(error);
    const about = `${rule} ${outcome}`;
    const key = keys.get(`${about} ${message}`) ?? keyOf(about, error, stackOf(error));
    if (keys.size < MAX_MESSAGES) keys.set(`${about} ${message}`, key);
    const known = unsent.get(key);
    const isLast = outcome === 'paused' || outcome === 'ended';
    if (known) known.count++;
    else if (unsent.size < MAX_PLACES || isLast) {
      const stack = cutText(stackOf(error), MAX_STACK);
      unsent.set(key, { key, rule, outcome, message, stack, count: 1, record: recordOf() });
    }
    if (!this.cancelWait || isLast) this.sendAndWait();
  }

  private sendAndWait(): void {
    const hadSome = this.unsent.size > 0;
    this.close();
    if (hadSome) this.cancelWait = this.clock.after(REPORT_EVERY_MS, () => this.resume(() => this.sendAndWait()));
  }

  /** Reports what waits. */
  close(): void {
    this.cancelWait?.();
    this.cancelWait = undefined;
    if (this.unsent.size) this.send([...this.unsent.values()]);
    this.unsent.clear();
    this.keys.clear();
  }
}
