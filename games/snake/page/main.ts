import { animate } from '../../../web/animate.js';
import { find } from '../../../web/element.js';
import { flash } from '../../../web/notices.js';
import { paintBoard, paintFood, paintSnake, spineOf } from '../../../web/paint-snake.js';
import { enter } from '../../../web/shell/enter.js';
import { onTurn } from '../../../web/turns.js';
import { HEIGHT, placeOf, snake, WIDTH } from '../game.js';
import './style.css';

const HUE = 168;

const { seat } = await enter(snake, { board: { title: 'Longest snakes', howToRank: 'A run counts when it ends.' } });
onTurn(find('main'), (direction) => seat.send('turn', { direction }));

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
  paintBoard(pen, WIDTH, HEIGHT);
  paintFood(pen, placeOf(seat.state.globals.food));
  const progress = (performance.now() - movedAt) / (seat.schema.tickMs ?? 1);
  if (squares.length) paintSnake(pen, spineOf(before.map(placeOf), squares.map(placeOf), progress), HUE);
});
