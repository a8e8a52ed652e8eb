import { animate } from '../../../web/animate.js';
import { find } from '../../../web/element.js';
import { flash } from '../../../web/notices.js';
import { colour, hueOf } from '../../../web/paint.js';
import { showRanking, topOf } from '../../../web/ranking.js';
import { enter } from '../../../web/shell/enter.js';
import { arena, step } from '../game.js';
import { cameraFor } from './camera.js';
import { draw } from './draw.js';
import { steering } from './steering.js';

const PLACES = 5;

const board = { title: 'Largest cells', howToRank: 'A cell counts when it is eaten, or when you leave.' };
const { seat } = await enter(arena, { board });
seat.predict(step);
const canvas = find<HTMLCanvasElement>('canvas');
const steer = steering(seat, canvas);

animate(canvas, (pen, size) => {
  const state = seat.interpolated();
  const own = state.cells.find(({ player }) => player === seat.player);
  const camera = cameraFor(size, own);
  steer(camera);
  draw(pen, camera, state, own);
});

function showTop(): void {
  const lines = seat.state.cells.map(({ player, name, radius }) => ({
    name,
    value: Math.round(radius),
    isOwn: player === seat.player,
    colour: colour(hueOf(player), 68),
  }));
  showRanking(find('#top'), topOf(lines, PLACES));
}
showTop();
setInterval(showTop, 500);

seat.onEvent('eaten', ({ name }) => flash(`${name} ate you`));
