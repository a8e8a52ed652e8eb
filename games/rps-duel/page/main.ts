import { element, find } from '../../../web/element.js';
import { onHand } from '../../../web/hands.js';
import { flash } from '../../../web/notices.js';
import { enter } from '../../../web/shell/enter.js';
import { copyRow, inviteLink } from '../../../web/shell/invite.js';
import { rpsDuel } from '../game.js';
import { seek } from './seek.js';
import { showDuel } from './show.js';
import './style.css';

const board = { title: 'Ratings', by: 'rating', howToRank: 'Play a rated match to get a rating.' } as const;
const { session, seat } = await enter(rpsDuel, { board, seek });

async function send(...input: Parameters<typeof seat.send>): Promise<void> {
  const result = await seat.send(...input);
  if (!result.ok) flash(result.reason);
}

onHand(find('#hands'), (hand) => send('play', { hand }));
find('#rematch').onclick = () => send('rematch');
find('#call-bot').onclick = () => send('callBot');
find('#friend').append(
  element('p', { className: 'caption' }, 'Send a friend this link'),
  copyRow('Link to this duel', inviteLink(seat.invite)).row,
);

showDuel(session, seat);
