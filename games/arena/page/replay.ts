import type { ReplayDrawing } from '../../../web/replay/drawing.js';
import type { arena } from '../game.js';
import { cameraFor } from './camera.js';
import { draw } from './draw.js';

const drawReplay: ReplayDrawing<typeof arena> = (pen, size, { state, followed }) => {
  const cell = state.cells.find(({ player }) => player === followed);
  draw(pen, cameraFor(size, cell), state, cell, cell?.name);
};

export default drawReplay;
