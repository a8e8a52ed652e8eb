import type { ReplayDrawing } from '../../../web/replay/drawing.js';
import { HEIGHT, type snake, WIDTH } from '../game.js';
import { draw, squaresOf } from './draw.js';

const drawReplay: ReplayDrawing<typeof snake> = (pen, { width, height }, { state, next, share }) => {
  const scale = Math.min(width / WIDTH, height / HEIGHT);
  pen.translate((width - WIDTH * scale) / 2, (height - HEIGHT * scale) / 2);
  const { food } = state.globals;
  draw(pen, WIDTH * scale, { food, before: squaresOf(state), squares: squaresOf(next), progress: share });
};

export default drawReplay;
