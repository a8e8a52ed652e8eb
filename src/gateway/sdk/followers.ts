import type { WorldHandle } from '../../supervisor/handles/world-handle.js';

/** A session that is in a world. */
export interface Follower {
  /** Runs when it enters, and again in each new epoch. */
  begin(): void;
  paused(reason: string): void;
  unpaused(): void;
}

/** Tells the sessions in each world what becomes of it. */
export class Followers {
  private readonly worlds = new WeakMap<WorldHandle, Set<Follower>>();

  /** The result stops following. */
  follow(world: WorldHandle, follower: Follower): () => void {
    const followers = this.worlds.get(world) ?? this.open(world);
    followers.add(follower);
    follower.begin();
    return () => void followers.delete(follower);
  }

  private open(world: WorldHandle): Set<Follower> {
    const followers = new Set<Follower>();
    this.worlds.set(world, followers);
    world.on('paused', (reason) => {
      for (const follower of followers) follower.paused(reason);
    });
    world.on('stoppedAwaiting', () => {
      if (!world.paused) for (const follower of followers) follower.unpaused();
    });
    world.on('resumed', () => {
      for (const follower of followers) follower.begin();
    });
    return followers;
  }
}
