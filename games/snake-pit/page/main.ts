import { animate } from '../../../web/animate.js';
import { find } from '../../../web/element.js';
import { colour, hueOf } from '../../../web/paint.js';
import { showRanking, topOf } from '../../../web/ranking.js';
import { enter } from '../../../web/shell/enter.js';
import { onTurn } from '../../../web/turns.js';
import { snakePit, TICK_MS } from '../game.js';
import { draw, type Squares, squaresOf } from './draw.js';
import './style.css';

const PLACES = 8;

const board = { title: 'Longest snakes', howToRank: 'A snake counts when it crashes.' };
const { seat } = await enter(snakePit, { board });
onTurn(find('main'), (direction) => seat.send('turn', { direction }));

let squares: Squares = new Map();
let before = squares;
let [movedAt, bornAt] = [0, 0];

animate(find<HTMLCanvasElement>('canvas'), (pen, size, elapsedMs) => {
  const [{ state, player }, now] = [seat, performance.now()];
  const move = { before, squares, progress: (now - movedAt) / TICK_MS };
  draw(pen, size, { state, ...move, player, ownName: 'You', ageMs: now - bornAt }, elapsedMs);
});

seat.onAdd('snakes', ({ player }) => player === seat.player && (bornAt = performance.now()));
seat.onFrame(() => {
  [before, squares, movedAt] = [squares, squaresOf(seat.state), performance.now()];
  if (seat.mine.snakes.length) find('#crashed').hidden = true;
  const lines = seat.state.snakes.map(({ player, name, length }) => ({
    name,
    value: length,
    isOwn: player === seat.player,
    colour: colour(hueOf(player), 68),
  }));
  showRanking(find('#top'), topOf(lines, PLACES));
});

seat.onEvent('crashed', ({ length, into }) => {
  find('#cause').textContent = into === undefined ? 'You crashed' : `You ran into ${into}`;
  find('#length').textContent = String(length);
  find('#crashed').hidden = false;
});
