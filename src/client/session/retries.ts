import type { Clock } from '../../base/clock.js';
import { passing, type TickwellError } from '../error.js';
import { Listeners } from '../listeners.js';
import type { Wait } from './session.js';

const FIRST_PAUSE_MS = 100;
const LONGEST_PAUSE_MS = 2000;

export interface RetryDeps {
  readonly clock: Clock;
  /** How long to keep trying a server that is busy. */
  readonly retryMs?: number;
  onWait?(wait: Wait | undefined): void;
}

/** Whether another try may fare better. */
const mayPass = (error: TickwellError): boolean => passing.has(error) || error.code === 'busy';

/** One session's waits: the pauses between its tries, and what it tells the page of them. */
export class Retries {
  readonly #listeners = new Listeners();
  readonly #deps: RetryDeps;
  #isWaiting = false;

  constructor(deps: RetryDeps) {
    this.#deps = deps;
    if (deps.onWait) this.#listeners.add('wait', deps.onWait);
  }

  tell(wait?: Wait): void {
    if (wait || this.#isWaiting) this.#listeners.call('wait', wait);
    this.#isWaiting = !!wait;
  }

  /** Pauses grow, and differ, so that many clients do not all try in one moment. Without `tries`, it waits for `wake`. */
  pause(tries?: number): Promise<void> {
    const ms = tries === undefined ? Infinity : Math.min(LONGEST_PAUSE_MS, FIRST_PAUSE_MS * 1.5 ** tries);
    return new Promise((resolve) => {
      const wake = (): void => {
        stop();
        resolve(cancel());
      };
      const stop = this.#listeners.add('wake', wake);
      const cancel = this.#deps.clock.after(ms * (0.5 + Math.random() / 2), wake);
    });
  }

  /** Ends every pause now. */
  wake(): void {
    this.#listeners.call('wake');
  }

  /** Tries for `retryMs`. An attempt that `isPatient` waits for a reconnect itself, and that time does not count. */
  async run<Result>(
    session: { status: string },
    attempt: (isRetry: boolean) => Promise<Result>,
    isPatient?: boolean,
  ): Promise<Result> {
    const { clock, retryMs = 0 } = this.#deps;
    let giveUpAt: number | undefined;
    try {
      for (let tries = 0; ; tries++) {
        try {
          return await attempt(tries > 0);
        } catch (error) {
          if (!mayPass(error as TickwellError) || session.status === 'closed') {
            // A browser cannot tell a closed port from a connection that was cut, as by a socket worker's death.
            if (retryMs && !tries && (error as TickwellError).code === 'unreachable') continue;
            throw error;
          }
          const isAway = isPatient && session.status === 'reconnecting';
          giveUpAt = isAway ? undefined : (giveUpAt ?? clock.now() + retryMs);
          if (giveUpAt === undefined) continue;
          if (clock.now() >= giveUpAt) throw error;
          this.tell({ code: 'busy', message: 'The server is busy. Trying again…' });
          await this.pause(tries);
        }
      }
    } finally {
      if (giveUpAt !== undefined) this.tell();
    }
  }
}
