import { animate } from '../../../web/animate.js';
import { ARROW_KEYS, isShortcut } from '../../../web/arrow-keys.js';
import { find } from '../../../web/element.js';
import { enter } from '../../../web/enter.js';
import { flash } from '../../../web/notices.js';
import { snake, WIDTH } from '../game.js';
import { drawBoard, drawSnake } from './draw.js';
import './style.css';

const seat = await enter(snake);

addEventListener('keydown', (event) => {
  const direction = ARROW_KEYS[event.code];
  if (!direction || event.repeat || isShortcut(event)) return;
  event.preventDefault();
  void seat.send('turn', { direction });
});

for (const direction of ['up', 'down', 'left', 'right'] as const) {
  // A press turns sooner than a click, which is left for keyboards. A turn that comes twice does nothing.
  const button = find(`#${direction}`);
  button.onpointerdown = () => seat.send('turn', { direction });
  button.onclick = ({ detail }) => detail === 0 && seat.send('turn', { direction });
}

/** The snake's squares from tail to head, now and one move ago. */
let squares: number[] = [];
let before: number[] = [];
let movedAt = 0;
let best = 0;

seat.onFrame(() => {
  if (seat.state.globals.head === squares.at(-1)) return;
  before = squares;
  squares = seat.state.body.toSorted((a, b) => a.id - b.id).map(({ square }) => square);
  movedAt = performance.now();
  best = Math.max(best, squares.length);
  find('#length').textContent = String(squares.length);
  find('#best').textContent = String(best);
});

seat.onEvent('crashed', ({ length }) => flash(`Crashed at length ${length}`));

animate(find<HTMLCanvasElement>('canvas'), (pen, { width }) => {
  pen.scale(width / WIDTH, width / WIDTH);
  drawBoard(pen, seat.state);
  const progress = Math.min(1, (performance.now() - movedAt) / (seat.schema.tickMs ?? 1));
  if (squares.length) drawSnake(pen, before, squares, progress);
});
