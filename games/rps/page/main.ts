import { isShortcut } from '../../../web/arrow-keys.js';
import { element, find } from '../../../web/element.js';
import { enter } from '../../../web/enter.js';
import { BEATS, HANDS, rps } from '../game.js';
import './style.css';

const PICTURES = { rock: '✊', paper: '✋', scissors: '✌️' };

const seat = await enter(rps);

for (const hand of HANDS) {
  const play = (): void => void seat.send('play', { hand });
  const picture = element('span', { ariaHidden: 'true' }, PICTURES[hand]);
  find('#hands').append(element('button', { onclick: play }, picture, hand, element('kbd', {}, hand[0])));
  addEventListener('keydown', (event) => {
    if (event.key.toLowerCase() === hand[0] && !event.repeat && !isShortcut(event)) play();
  });
}

// The score is state, so it is right for whoever arrives late. A round is an event, seen only as it happens.
seat.onFrame(() => {
  find('#player .points').textContent = String(seat.state.globals.playerScore);
  find('#machine .points').textContent = String(seat.state.globals.machineScore);
});

seat.onEvent('round', (round) => {
  const { player, machine } = round;
  const winner = BEATS[player] === machine ? 'player' : BEATS[machine] === player ? 'machine' : undefined;
  for (const side of ['player', 'machine'] as const) {
    find(`#${side} .hand`).replaceChildren(
      element('span', { role: 'img', ariaLabel: round[side] }, PICTURES[round[side]]),
    );
    find(`#${side}`).classList.toggle('won', side === winner);
  }
  find('#result').textContent = winner ? `${round[winner]} beats ${BEATS[round[winner]]}` : `${player} twice: a tie`;
});
