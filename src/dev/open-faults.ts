import { EventEmitter } from 'node:events';
import type { Log } from '../base/log.js';
import { detailOf, faultAt } from './fault.js';
import type { Fault } from './messages.js';
import { locationsInStack } from './source-location.js';

const MAX_THROWN = 5;

interface Events {
  changed: [];
  /** A save is refused, perhaps for the same reason as the one before. */
  refused: [fault: Fault];
}

/** What is wrong with an author's code just now. Faults are gathered from the moment that a server begins to start. */
export class OpenFaults extends EventEmitter<Events> {
  /** Why the saved code is not the code that runs. */
  refusal: Fault | undefined;
  /** What the code that runs has thrown. */
  thrown: readonly Fault[] = [];
  /** Rises when the pages must start again although they have not changed, since their worlds or scripts have stopped. */
  restarts = 0;
  /** Whether there was any fault when the code that runs took over. */
  hadFaults = false;
  /** It stays true when the faults are dismissed. */
  private hasThrown = false;

  constructor(private readonly log: Log) {
    super();
  }

  get all(): Fault[] {
    return [...(this.refusal ? [this.refusal] : []), ...this.thrown];
  }

  /** New code runs, so the faults of the old code are gone. */
  switched(): void {
    this.hadFaults = !!this.refusal || this.hasThrown;
    if (this.hasThrown) this.restarts++;
    this.hasThrown = false;
    this.refusal = undefined;
    this.thrown = [];
  }

  refuse(fault: Fault): void {
    this.refusal = fault;
    this.emit('refused', fault);
    this.emit('changed');
  }

  /** Takes an error of the server's log. */
  failed(message: string, stack = ''): void {
    const fault = faultAt('rule', message, locationsInStack(stack));
    this.log.error(message, fault.locations.length ? detailOf(fault).join('\n') : stack || undefined);
    this.keep(fault);
  }

  keep(fault: Fault): void {
    const same = ({ locations, message }: Fault): string => locations[0] ?? message;
    // A page often throws because its world did, and many worlds throw at one line.
    const others = this.thrown.filter((other) => other.kind === fault.kind && same(other) !== same(fault));
    this.hasThrown = true;
    this.thrown = [fault, ...others].slice(0, MAX_THROWN);
    this.emit('changed');
  }

  dismiss(): void {
    this.thrown = [];
    this.emit('changed');
  }

  /** Takes back the refusal while `end` ends the worlds that caused it. Their pages then start again. */
  async withdrawRefusal(end: () => Promise<unknown>): Promise<void> {
    this.refusal = undefined;
    await end();
    this.restarts++;
  }
}
