import type { ReplayDetail, ReplayFrame } from 'tickwell/client';
import { animate } from '../animate.js';
import { element, find } from '../element.js';
import { flash, showStatus } from '../notices.js';
import { mapOf } from '../state/map.js';
import type { AnyState } from '../state/shape.js';
import { Tables } from '../state/tables.js';
import { between } from './between.js';
import type { Drawing, Moment } from './drawing.js';
import { Players } from './players.js';
import { type FetchWindow, Reel } from './reel.js';
import { Timeline } from './timeline.js';

const TABLES_EVERY_MS = 200;
/** A hidden tab draws no frames, and carries on from where it was. */
const LONGEST_STEP_MS = 250;
/** A shorter wait for frames passes without a word. */
const PATIENCE_MS = 400;

/** Plays a replay: in the game's `own` drawing or on a plain map, with its tables beside it. */
export function view(replay: ReplayDetail, own: Drawing<AnyState> | undefined, fetchWindow: FetchWindow): void {
  const { schema } = replay;
  const players = new Players();
  const map = mapOf(schema, players.nameOf);
  let drawing = own ?? map;
  const canvas = Object.assign(find<HTMLCanvasElement>('canvas'), { hidden: !drawing });
  const tables = new Tables(find('#tables'), schema, players.nameOf, !drawing);
  const timeline = new Timeline(replay, () => tables.clearEvents());
  const reel = new Reel(fetchWindow, (frame) => {
    players.show(frame);
    tables.addEvents(frame);
  });
  const retry = element('a', { href: '#' }, 'Try again');
  retry.onclick = (event) => {
    event.preventDefault();
    reel.failure = undefined;
  };

  let shown: { frames: ReplayFrame[]; at: (share: number) => AnyState } | undefined;
  let moment: Moment<AnyState> | undefined;
  let [before, tablesAt, movedAt] = [0, 0, 0];
  let status = 'Loading…';

  function step(now: number): void {
    const frames = reel.around(timeline.time, timeline.speed);
    const limit = frames ? reel.reachFrom(timeline.time) : timeline.time;
    if (frames) {
      const [from, to] = frames;
      if (shown?.frames[0] !== from || shown.frames[1] !== to) shown = { frames, at: between(schema, from, to) };
      // Without ticks, nothing moves between two frames.
      const share =
        schema.tickMs && to.time > from.time ? Math.max(0, timeline.time - from.time) / (to.time - from.time) : 0;
      moment = { state: shown.at(share), next: to.state, share, followed: players.followed };
    }
    timeline.advance(Math.min(LONGEST_STEP_MS, now - (before || now)), limit);
    before = now;
    if (frames && timeline.time < limit) movedAt = now;

    if (shown && now - tablesAt > TABLES_EVERY_MS) {
      tablesAt = now;
      tables.show(shown.frames[0], players.followed);
      Object.assign(document.body.dataset, { status: 'replaying', time: shown.frames[0].time });
    }
    const fresh = reel.failure?.message ?? (!shown || now - movedAt > PATIENCE_MS ? 'Loading…' : '');
    if (fresh !== status) showStatus((status = fresh), ...(reel.failure ? [retry] : []));
  }

  requestAnimationFrame(function frame(now) {
    requestAnimationFrame(frame);
    step(now);
  });
  animate(canvas, (pen, size, elapsedMs) => {
    try {
      if (moment) drawing?.(pen, size, moment, elapsedMs);
    } catch (error) {
      // The game's drawing is of its present code, and the replay may be of an earlier one.
      if (drawing !== own) throw error;
      pen.reset();
      drawing = map;
      canvas.hidden = !map;
      flash(`The game cannot draw this replay: ${(error as Error).message}`);
    }
  });
}
