import { animate } from '../../../web/animate.js';
import { find } from '../../../web/element.js';
import { enter } from '../../../web/shell/enter.js';
import { arenaOpen } from '../game.js';
import { firstOf, step } from '../motion.js';
import { follow } from './camera.js';
import { controls } from './controls.js';
import { draw } from './draw.js';
import { drawMinimap } from './minimap.js';
import { showStandings } from './standings.js';
import './style.css';

const board = { title: 'Greatest mass', howToRank: 'A life counts when you are eaten, or when you leave.' };
const { session, seat } = await enter(arenaOpen, { board });
seat.predict(step);

const canvas = find<HTMLCanvasElement>('canvas.field');
const steer = controls(seat, canvas);
let camera = follow(undefined, [], canvas.getBoundingClientRect(), 0);

animate(canvas, (pen, size, elapsedMs) => {
  const state = seat.interpolated();
  const followed = seat.player ?? firstOf(seat.state.leaders)?.player;
  const cells = state.cells.filter(({ player }) => player === followed);
  camera = follow(camera, cells, size, elapsedMs);
  steer(camera);
  draw(pen, size, camera, state, seat.player, elapsedMs);
});

animate(find<HTMLCanvasElement>('#minimap'), (pen, { width }) => drawMinimap(pen, width, seat, camera));
showStandings(session, seat);
