import { animate } from '../../../web/animate.js';
import { find } from '../../../web/element.js';
import { flash } from '../../../web/notices.js';
import { enter } from '../../../web/shell/enter.js';
import { onTurn } from '../../../web/turns.js';
import { snake } from '../game.js';
import { draw, squaresOf } from './draw.js';
import './style.css';

const WAITING = { away: 'Paused', back: 'Get ready' };

const board = { title: 'Longest snakes', howToRank: 'A run counts when you crash, or when you leave.' };
const { session, seat } = await enter(snake, { board });
onTurn(find('main'), (direction) => seat.send('turn', { direction }));

/** The snake's squares from tail to head, now and one move ago. */
let squares: number[] = [];
let before: number[] = [];
let movedAt = 0;
let best = 0;

function showBest(length: number): void {
  best = Math.max(best, length);
  find('#best').textContent = String(best);
}

// Without the stored best, that of this visit will do.
if (seat.player)
  session.leaderboard(snake, { limit: 1 }).then(
    ({ own }) => showBest(own?.value ?? 0),
    () => {},
  );

seat.onFrame(() => {
  const { head, waiting } = seat.state.globals;
  find('#waiting').textContent = waiting ? WAITING[waiting] : '';
  if (head === squares.at(-1)) return;
  before = squares;
  squares = squaresOf(seat.state);
  movedAt = performance.now();
  find('#length').textContent = String(squares.length);
  showBest(squares.length);
});

seat.onEvent('crashed', ({ length }) => flash(`Crashed at length ${length}`));

animate(find<HTMLCanvasElement>('canvas'), (pen, { width }) => {
  const progress = (performance.now() - movedAt) / (seat.schema.tickMs ?? 1);
  draw(pen, width, { food: seat.state.globals.food, before, squares, progress });
});
