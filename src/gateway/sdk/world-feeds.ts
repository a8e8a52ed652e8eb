import type { Clock } from '../../base/clock.js';
import type { WorldHandle } from '../../supervisor/handles/world-handle.js';
import { Feed } from '../fanout/feed.js';
import type { FrameSink } from '../fanout/subscriber.js';

/** A client that follows a world. */
export interface Follower extends FrameSink {
  /** Runs before the first frame of each epoch. */
  begin(): void;
  paused(reason: string): void;
  unpaused(): void;
}

interface Following {
  feed: Feed;
  readonly followers: Map<Follower, { readonly viewer: number; unsubscribe?: () => void }>;
}

/** The feed of each world that this gateway has clients in. Each new epoch gets a new feed, so no baseline outlives it. */
export class WorldFeeds {
  private readonly worlds = new WeakMap<WorldHandle, Following>();

  constructor(private readonly clock: Clock) {}

  /** The result stops following. */
  follow(world: WorldHandle, viewer: number, follower: Follower): () => void {
    const { followers, feed } = this.worlds.get(world) ?? this.open(world);
    const entry: { viewer: number; unsubscribe?: () => void } = { viewer };
    followers.set(follower, entry);
    follower.begin();
    entry.unsubscribe = feed.subscribe(viewer, follower);
    return () => {
      followers.delete(follower);
      entry.unsubscribe?.();
    };
  }

  private open(world: WorldHandle): Following {
    const following: Following = { feed: this.feedOf(world), followers: new Map() };
    this.worlds.set(world, following);
    world.on('frame', (frame) => following.feed.receive(frame));
    world.on('paused', (reason) => {
      for (const follower of following.followers.keys()) follower.paused(reason);
    });
    world.on('stoppedAwaiting', () => {
      if (!world.paused) for (const follower of following.followers.keys()) follower.unpaused();
    });
    world.on('resumed', () => {
      for (const entry of following.followers.values()) entry.unsubscribe?.();
      following.feed = this.feedOf(world);
      for (const [follower, entry] of following.followers) {
        follower.begin();
        entry.unsubscribe = following.feed.subscribe(entry.viewer, follower);
      }
    });
    return following;
  }

  private feedOf(world: WorldHandle): Feed {
    return new Feed(
      {
        epoch: world.epoch,
        tickMs: world.facts.schema.tickMs,
        watch: (viewer) => world.tell({ type: 'watch', viewer }),
        unwatch: (viewer) => world.tell({ type: 'unwatch', viewer }),
      },
      this.clock,
    );
  }
}
