import { find } from '../../../web/element.js';
import { onHand, pictureOf } from '../../../web/hands.js';
import { flash } from '../../../web/notices.js';
import { enter } from '../../../web/shell/enter.js';
import { BEATS, rps } from '../game.js';
import './style.css';

const { seat } = await enter(rps, { board: { title: 'Most rounds won', howToRank: 'Win a round to get a place.' } });

onHand(find('#hands'), (hand) => seat.send('play', { hand }).then((result) => result.ok || flash(result.reason)));

// The score is state, so it is right for whoever arrives late. A round is an event, seen only as it happens.
seat.onFrame(() => {
  find('#player h2').textContent = seat.player ? 'You' : 'Player';
  find('#player .points').textContent = String(seat.state.globals.playerScore);
  find('#machine .points').textContent = String(seat.state.globals.machineScore);
});
if (!seat.player) find('#result').textContent = 'Waiting for a hand';

seat.onEvent('round', (round) => {
  const { player, machine } = round;
  const winner = BEATS[player] === machine ? 'player' : BEATS[machine] === player ? 'machine' : undefined;
  for (const side of ['player', 'machine'] as const) {
    find(`#${side} .hand`).replaceChildren(pictureOf(round[side]));
    find(`#${side}`).classList.toggle('won', side === winner);
  }
  find('#result').textContent = winner ? `${round[winner]} beats ${BEATS[round[winner]]}` : `${player} twice: a tie`;
});
