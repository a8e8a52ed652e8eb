import { animate } from '../../../web/animate.js';
import { find } from '../../../web/element.js';
import { enter } from '../../../web/enter.js';
import { flash } from '../../../web/notices.js';
import { arena, step } from '../game.js';
import { cameraFor } from './camera.js';
import { draw } from './draw.js';
import { steering } from './steering.js';
import { showTopList } from './top-list.js';
import './style.css';

const seat = await enter(arena);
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

showTopList(seat);
setInterval(() => showTopList(seat), 500);

seat.onEvent('eaten', ({ name }) => flash(`${name} ate you`));
