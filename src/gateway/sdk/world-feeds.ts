import type { Clock } from '../../base/clock.js';
import { Feed } from '../fanout/feed.js';
import type { FrameSink } from '../fanout/subscriber.js';

/** A world as the owner of a socket sees it: its handle, or in a socket worker what stands in for that. */
export interface PlayedWorld {
  readonly epoch: number;
  /** Passes a client's message on, or returns why it could not. It is done with the bytes when it returns. */
  input(player: number, message: Uint8Array): string | undefined;
  tell(command: { type: 'watch' | 'unwatch'; viewer: number }): void;
  on(event: 'frame', listener: (frame: Uint8Array) => void): unknown;
}

/** The feed of each world that has clients here. Each new epoch gets a new feed, so no baseline outlives it. */
export class WorldFeeds {
  private readonly worlds = new WeakMap<PlayedWorld, { epoch: number; feed: Feed }>();

  constructor(private readonly clock: Clock) {}

  /** The result unsubscribes. */
  subscribe(world: PlayedWorld, tickMs: number | undefined, viewer: number, sink: FrameSink): () => void {
    const { epoch } = world;
    let current = this.worlds.get(world);
    if (current?.epoch !== epoch) {
      const tell = (type: 'watch' | 'unwatch') => (viewer: number) => {
        if (world.epoch === epoch) world.tell({ type, viewer });
      };
      const feed = new Feed({ epoch, tickMs, watch: tell('watch'), unwatch: tell('unwatch') }, this.clock);
      if (current) Object.assign(current, { epoch, feed });
      else {
        const first = (current = { epoch, feed });
        this.worlds.set(world, first);
        world.on('frame', (frame) => first.feed.receive(frame));
      }
    }
    return current.feed.subscribe(viewer, sink);
  }
}
