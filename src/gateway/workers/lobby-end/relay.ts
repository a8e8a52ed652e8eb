import type { WorldHandle } from '../../../supervisor/handles/world-handle.js';
import { FrameSplitter } from '../../../wire/frames/frame-splitter.js';

/** One worker's end of a world. */
export interface RelayEnd {
  frame(bytes: Uint8Array): void;
}

/** Passes the frames of a cluster's worlds, which come to the server's own process, on to the workers that need them. */
export class Relay {
  private readonly worlds = new WeakMap<WorldHandle, { epoch: number; splitter: FrameSplitter<RelayEnd> }>();

  private splitterOf(world: WorldHandle): FrameSplitter<RelayEnd> {
    const { epoch } = world;
    const known = this.worlds.get(world);
    if (known?.epoch === epoch) return known.splitter;
    if (!known) world.on('frame', (frame) => this.splitterOf(world).split(frame, (end, cut) => end.frame(cut)));
    const splitter = new FrameSplitter<RelayEnd>(epoch);
    this.worlds.set(world, { epoch, splitter });
    return splitter;
  }

  watch(world: WorldHandle, end: RelayEnd, viewer: number): void {
    this.splitterOf(world).watch(end, viewer);
    world.tell({ type: 'watch', viewer });
  }

  unwatch(world: WorldHandle, end: RelayEnd, viewer: number): void {
    if (this.splitterOf(world).unwatch(end, viewer)) world.tell({ type: 'unwatch', viewer });
  }
}
