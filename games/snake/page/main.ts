import { animate } from '../../../web/animate.js';
import { find } from '../../../web/element.js';
import { flash } from '../../../web/notices.js';
import { enter } from '../../../web/shell/enter.js';
import { onTurn } from '../../../web/turns.js';
import { snake } from '../game.js';
import { draw, squaresOf } from './draw.js';
import './style.css';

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
  squares = squaresOf(seat.state);
  movedAt = performance.now();
  best = Math.max(best, squares.length);
  find('#length').textContent = String(squares.length);
  find('#best').textContent = String(best);
});

seat.onEvent('crashed', ({ length }) => flash(`Crashed at length ${length}`));

animate(find<HTMLCanvasElement>('canvas'), (pen, { width }) => {
  const progress = (performance.now() - movedAt) / (seat.schema.tickMs ?? 1);
  draw(pen, width, { food: seat.state.globals.food, before, squares, progress });
});
