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

const complain = (result: Awaited<ReturnType<typeof seat.send>>): unknown => result.ok || flash(result.reason);

onHand(find('#hands'), (hand) => seat.send('play', { hand }).then(complain));
find('#rematch').onclick = () => seat.send('rematch').then(complain);
find('#call-bot').onclick = () => seat.send('callBot').then(complain);
find('#friend').append(
  element('p', { className: 'caption' }, 'Send a friend this link'),
  copyRow('Link to this duel', inviteLink(seat.invite)).row,
);

showDuel(session, seat);
