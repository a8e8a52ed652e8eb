import { connect } from 'tickwell/client';
import { enterRealm, type HeroSeat } from '../../client.js';
import { dungeon } from '../../dungeon/game.js';
import { step } from '../../step.js';
import { town } from '../game.js';
import { write } from './dom.js';
import { showEnd, showHeader, showSeat } from './hud.js';
import { showParty } from './party.js';
import { playOnStage } from './stage.js';

function play(seat: HeroSeat): void {
  seat.predict(step);
  showSeat(seat);
  playOnStage(seat);
}

try {
  const session = await connect(new URL('../..', location.href), {
    reconnectMs: Infinity,
    onWait: (wait) => write('#banner', wait?.message ?? ''),
  });
  session.onSeat([town, dungeon], play);
  await enterRealm(session);
  showHeader(session);
  showParty(session);
} catch (error) {
  showEnd(`Could not enter: ${(error as Error).message}`);
}
