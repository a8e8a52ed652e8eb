import type { ReplayFrame, ReplayWindow } from 'tickwell/client';

export type FetchWindow = (wanted: { from: number; span: number; step: number }) => Promise<ReplayWindow>;

/** In the viewer's time, so that a fast replay costs no more a second than a slow one. */
const WINDOW_MS = 2000;
const FRAME_GAP_MS = 80;

/** Holds the frames of a replay from the moment that is shown to a little after it, and fetches more as they run out. */
export class Reel {
  private frames: ReplayFrame[] = [];
  private readonly levels = new WeakMap<ReplayFrame, ReplayWindow['level']>();
  /** `frames` tell of all from this time until that. */
  private from = Infinity;
  private until = -Infinity;
  private speed = 1;
  private isFetching = false;
  /** Once set, nothing is fetched until it is cleared. */
  failure: Error | undefined;

  constructor(
    private readonly fetchWindow: FetchWindow,
    /** Hears of each frame once, when the replay reaches it. `soughtAt` is set if it jumped there, to that time. */
    private readonly reached: (frame: ReplayFrame, soughtAt?: number) => void,
  ) {}

  /** The frames on either side of a time, unless they have yet to come. */
  around(time: number, speed: number): [ReplayFrame, ReplayFrame] | undefined {
    if (time < this.from || time > this.until || speed < this.speed) {
      this.fetch(time, speed, false);
      return undefined;
    }
    if (this.until - time < WINDOW_MS * speed) this.fetch(this.until, speed, true);
    const { frames } = this;
    while (frames.length > 1 && frames[1].time <= time) {
      frames.shift();
      this.from = frames[0].time;
      this.reached(frames[0]);
    }
    return [frames[0], frames[1] ?? frames[0]];
  }

  /** The level that came with a frame. Only a lasting world's can change, so no other has one here. */
  levelOf(frame: ReplayFrame): ReplayWindow['level'] {
    return this.levels.get(frame);
  }

  /** The furthest that play can go from a time before it has to wait. */
  reachFrom(time: number): number {
    return time < this.from ? time : Math.max(time, this.until);
  }

  /** One request at a time, so that dragging along the timeline asks only for where it has got to. */
  private async fetch(from: number, speed: number, continues: boolean): Promise<void> {
    if (this.isFetching || this.failure) return;
    this.isFetching = true;
    try {
      const { frames, next, level } = await this.fetchWindow({
        from,
        span: WINDOW_MS * speed,
        step: FRAME_GAP_MS * speed,
      });
      for (const frame of frames) this.levels.set(frame, level);
      this.frames = continues ? [...this.frames, ...frames] : [...frames];
      this.until = next ?? Infinity;
      this.speed = speed;
      if (continues) return;
      this.from = from;
      this.reached(frames[0], from);
    } catch (error) {
      this.failure = error as Error;
    } finally {
      this.isFetching = false;
    }
  }
}
