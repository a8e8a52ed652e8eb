import type { ReplayDrawing } from '../../../web/replay/drawing.js';
import type { snakePit } from '../game.js';
import { draw, squaresOf } from './draw.js';

const drawReplay: ReplayDrawing<typeof snakePit> = (pen, size, { state, next, share, followed }, elapsedMs) => {
  const move = { before: squaresOf(state), squares: squaresOf(next), progress: share };
  draw(pen, size, { state: next, ...move, player: followed }, elapsedMs);
};

export default drawReplay;
