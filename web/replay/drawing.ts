import type { Game, Level, Player, State } from 'tickwell';
import type { ReplayDetail, ReplayEvent, ReplayFrame } from 'tickwell/client';
import type { Size } from '../animate.js';

/** A moment of a replay. It lies `share` of the way from one recorded frame to the `next`. */
export interface Moment<Shape, LevelShape = ReplayDetail['level']> {
  /** The earlier frame, with places and extents moved on to this moment. */
  readonly state: Shape;
  readonly next: Shape;
  readonly share: number;
  /** As it was at this moment. A lasting world's can change. */
  readonly level: LevelShape;
  readonly players: ReplayFrame['players'];
  /** Up to twenty that led up to this moment, oldest first. */
  readonly events: readonly ReplayEvent[];
  /** Whom the viewer has chosen to follow. */
  readonly followed: Player | undefined;
}

/** Draws a moment in CSS pixels. It is told the milliseconds since it last drew. */
export type Drawing<Shape, LevelShape = ReplayDetail['level']> = (
  pen: CanvasRenderingContext2D,
  size: Size,
  moment: Moment<Shape, LevelShape>,
  elapsedMs: number,
) => void;

/** The default export of a page's `replay.ts`, which the replay viewer then uses in place of its own map. */
export type ReplayDrawing<G extends Game> = Drawing<State<G>, Level<G>>;
