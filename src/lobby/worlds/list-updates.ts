import { type Clock, every } from '../../base/clock.js';
import type { WorldInfo } from '../../wire/messages/lobby.js';

const LOOK_EVERY_MS = 1000;

type Watcher = (json: string) => void;

/** Tells watchers the list of worlds when it has changed. It is encoded once, however many they are. */
export class ListUpdates {
  /** With the list that each was last told. */
  private readonly watchers = new Map<Watcher, string>();
  private stopLooking: (() => void) | undefined;

  constructor(
    private readonly clock: Clock,
    private readonly list: () => WorldInfo[],
  ) {}

  /** Tells the watcher the list at once. The result removes it. */
  add(watcher: Watcher): () => void {
    const json = JSON.stringify(this.list());
    this.watchers.set(watcher, json);
    this.stopLooking ??= every(this.clock, LOOK_EVERY_MS, () => this.look());
    watcher(json);
    return () => {
      this.watchers.delete(watcher);
      if (this.watchers.size) return;
      this.stopLooking?.();
      this.stopLooking = undefined;
    };
  }

  private look(): void {
    const json = JSON.stringify(this.list());
    for (const [watcher, told] of this.watchers) {
      this.watchers.set(watcher, json);
      if (told !== json) watcher(json);
    }
  }
}
