import { connect, type Seat, type Session, type TickwellError } from 'tickwell/client';
import { type Shooter, shooter } from '../game.js';
import { step } from '../step.js';
import type { Point } from '../tiles.js';
import { cameraOn, onScreen } from './camera.js';
import { listen } from './controls.js';
import { find, write } from './dom.js';
import { painter } from './draw.js';
import { announce, showEnd, showHud } from './hud.js';
import { followLeader } from './party.js';

/** Four players take longer over a kill than eight. */
const KILLS_IN_A_MATCH = 10;

async function waitForMatch(session: Session, options: object): Promise<Seat<Shooter>> {
  const cancel = find('#cancel');
  cancel.hidden = false;
  cancel.onclick = () => session.leaveQueue().catch(() => {});
  try {
    return await session.queue(shooter, {
      options: { killsToWin: KILLS_IN_A_MATCH, ...options },
      resume: false,
      onProgress: ({ waiting }) => announce('2 against 2', `Looking for a match. ${waiting} waiting`),
    });
  } finally {
    cancel.hidden = true;
  }
}

/** Follows the links of the lobby and of invitations. The game's options may be in the address too. */
async function takeSeat(session: Session): Promise<Seat<Shooter>> {
  const query = new URLSearchParams(location.search);
  const options = Object.fromEntries(
    [...query]
      .filter(([name]) => Object.hasOwn(shooter.schema.options, name))
      .map(([name, value]) => [name, Number.isNaN(Number(value)) ? value : Number(value)]),
  );
  const seat = await (query.has('queue')
    ? waitForMatch(session, options)
    : session.follow(shooter, location.search, { options, resume: !query.has('private') }));
  // A reload then comes back to this world, instead of making another.
  if (query.has('private') || query.has('queue')) history.replaceState(null, '', `?invite=${seat.invite}`);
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
  await followLeader(session);
  const seat = await takeSeat(session);
  showHud(session, seat);
  play(seat);
} catch (error) {
  const refusal = error as TickwellError;
  showEnd(refusal.code === 'cancelled' ? 'Out of the queue' : 'Could not join', refusal);
}
