import { animate } from '../../../web/animate.js';
import { find } from '../../../web/element.js';
import { showRanking, topOf } from '../../../web/ranking.js';
import { enter } from '../../../web/shell/enter.js';
import { onTurn } from '../../../web/turns.js';
import { snakePit, TICK_MS } from '../game.js';
import { colourOf } from './colours.js';
import { draw, type Squares, squaresOf } from './draw.js';
import './style.css';

const PLACES = 8;

const board = { title: 'Longest snakes', howToRank: 'A snake counts when it crashes, or when you leave.' };
const { seat } = await enter(snakePit, { board });
onTurn(find('main'), (direction) => seat.send('turn', { direction }));

let squares: Squares = new Map();
let before = squares;
let [tick, movedAt, bornAt] = [0, 0, 0];

animate(find<HTMLCanvasElement>('canvas'), (pen, size, elapsedMs) => {
  const [{ state, player }, now] = [seat, performance.now()];
  const move = { before, squares, progress: (now - movedAt) / TICK_MS };
  draw(pen, size, { state, ...move, player, ownName: 'You', ageMs: now - bornAt }, elapsedMs);
});

seat.onAdd('snakes', ({ player }) => player === seat.player && (bornAt = performance.now()));
seat.onFrame(() => {
  // A frame may also come between two moves, as when someone joins.
  if (seat.tick !== tick) [before, movedAt, tick] = [squares, performance.now(), seat.tick];
  squares = squaresOf(seat.state);
  find('#ready').hidden = !seat.mine.snakes[0]?.still;
  if (seat.mine.snakes.length) find('#crashed').hidden = true;
  const lines = seat.state.snakes.map((snake) => ({
    name: snake.name,
    value: snake.length,
    isOwn: snake.player === seat.player,
    // The darker colours are hard to read as small figures.
    colour: `color-mix(in oklab, ${colourOf(snake)}, white 25%)`,
  }));
  showRanking(find('#top'), topOf(lines, PLACES));
});

seat.onEvent('crashed', ({ length, into }) => {
  find('#cause').textContent = into === undefined ? 'You crashed' : `You ran into ${into}`;
  find('#length').textContent = String(length);
  find('#crashed').hidden = false;
});
