import { reportUncaught } from './report-uncaught.js';

/** Calls the listeners of one topic. One that throws is reported like any uncaught error, and stops no other. */
export class Listeners {
  readonly #byTopic = new Map<string, Set<(...args: never[]) => void>>();

  /** The result removes the listener. */
  add(topic: string, listener: (...args: never[]) => void): () => void {
    this.#byTopic.set(topic, (this.#byTopic.get(topic) ?? new Set()).add(listener));
    return () => void this.#byTopic.get(topic)?.delete(listener);
  }

  has(topic: string): boolean {
    return !!this.#byTopic.get(topic)?.size;
  }

  call(topic: string, ...args: unknown[]): void {
    for (const listener of this.#byTopic.get(topic) ?? []) {
      try {
        listener(...(args as never[]));
      } catch (error) {
        reportUncaught(error);
      }
    }
  }
}
