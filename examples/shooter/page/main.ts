import { connect, type Seat, type Session, type TickwellError } from 'tickwell/client';
import { type Shooter, shooter } from '../game.js';
import { step } from '../step.js';
import type { Point } from '../tiles.js';
import { cameraOn, onScreen } from './camera.js';
import { listen } from './controls.js';
import { find, write } from './dom.js';
import { painter } from './draw.js';
import { showEnd, showHud } from './hud.js';

/** Follows the links of the lobby and of invitations. The game's options may be in the address too. */
async function takeSeat(session: Session): Promise<Seat<Shooter>> {
  const query = new URLSearchParams(location.search);
  const options = Object.fromEntries(
    [...query]
      .filter(([name]) => Object.hasOwn(shooter.schema.options, name))
      .map(([name, value]) => [name, Number.isNaN(Number(value)) ? value : Number(value)]),
  );
  const seat = await session.follow(shooter, location.search, { options, resume: !query.has('private') });
  // A reload then comes back to this world, instead of making another.
  if (query.has('private')) history.replaceState(null, '', `?invite=${seat.invite}`);
  return seat;
}

function play(seat: Seat<Shooter>): void {
  const canvas = find<HTMLCanvasElement>('canvas');
  const controlsAt = listen(canvas);
  const draw = painter(canvas, seat);
  let lastPlace: Point | undefined;

  seat.predict(step);
  requestAnimationFrame(function frame() {
    requestAnimationFrame(frame);
    const state = seat.interpolated();
    const own = state.soldiers.find(({ player }) => player === seat.player);
    lastPlace = own ?? lastPlace;
    const camera = cameraOn(seat.level, lastPlace);
    draw(state, camera);
    if (own) seat.control(controlsAt(onScreen(camera, own), own.aim));
  });
}

try {
  const session = await connect(new URL('../..', location.href), {
    reconnectMs: Infinity,
    onWait: (wait) => write('#banner p', wait?.message ?? ''),
  });
  const seat = await takeSeat(session);
  showHud(session, seat);
  play(seat);
} catch (error) {
  showEnd('Could not join', error as TickwellError);
}
