import type { ReplayDrawing } from '../../../web/replay/drawing.js';
import type { arenaOpen } from '../game.js';
import { firstOf } from '../motion.js';
import { type Camera, follow } from './camera.js';
import { draw } from './draw.js';

let camera: Camera | undefined;

const drawReplay: ReplayDrawing<typeof arenaOpen> = (pen, size, { state, followed }, elapsedMs) => {
  const shown = followed ?? firstOf(state.leaders)?.player ?? state.cells.at(0)?.player;
  const cells = state.cells.filter(({ player }) => player === shown);
  camera = follow(camera, cells, size, elapsedMs);
  draw(pen, size, camera, state, followed, elapsedMs);
};

export default drawReplay;
