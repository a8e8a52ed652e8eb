import type { Session } from 'tickwell/client';
import { eventsOf, type HeroSeat, isInTown } from '../../client.js';
import { goods, inWords, THINGS } from '../../goods.js';
import { showBank } from './bank.js';
import { element, fill, find, write } from './dom.js';
import { notify, report, reportFailure } from './notices.js';
import { showShop } from './shop.js';
import { showTrade } from './trade.js';

const CLOCK = new Intl.DateTimeFormat(undefined, { timeStyle: 'short' });

export function showEnd(message: string): void {
  write('#banner', message);
  find('#again').hidden = false;
}

export function showHeader(session: Session): void {
  const name = find<HTMLInputElement>('#name');
  const showName = (): void => {
    name.value = session.account?.name ?? '';
    name.readOnly = !session.account?.guest;
  };
  showName();
  session.onAccount(showName);
  name.onchange = () => {
    reportFailure(session.setName(name.value).finally(showName));
    name.blur();
  };
  for (const id of ['trade', 'party']) {
    const [opener, panel] = [find(`#open-${id}`), find(`#${id}`)];
    opener.onclick = () => {
      panel.hidden = !panel.hidden;
      opener.ariaPressed = String(!panel.hidden);
    };
  }
}

/** Binds all but the canvas to a new seat. The old seat has closed, so its listeners are silent. */
export function showSeat(seat: HeroSeat): void {
  document.body.dataset.game = seat.schema.id;
  write('h1', isInTown(seat) ? 'Town' : 'Dungeon');
  find('#again').hidden = true;

  const showStatus = (): void => {
    if (seat.status === 'closed') return;
    write('#banner', seat.status === 'reconnecting' ? 'Reconnecting…' : (seat.paused ?? ''));
  };
  showStatus();
  seat.onStatus(showStatus);
  seat.onPause(showStatus);
  void seat.closed.then(({ code, message }) => code === 'transferred' || showEnd(message));

  const events = eventsOf(seat);
  events.onEvent('notice', ({ text }) => notify(text));
  events.onEvent('doorShut', ({ reason }) => notify(`The door stays shut. ${reason}`));
  seat.onFrame(() =>
    fill('#bag', seat.mine.heroes[0]?.bag ?? goods(), (bag) =>
      THINGS.filter((thing) => bag[thing] || thing === 'coin').map((thing) =>
        element('li', `thing ${thing}`, bag[thing] ? inWords(goods({ [thing]: bag[thing] })) : 'No coins'),
      ),
    ),
  );

  if (isInTown(seat)) {
    showShop(seat);
    showBank(seat);
    showTrade(seat);
    seat.onFrame(() => write('#next-reward', `Daily reward at ${CLOCK.format(seat.state.globals.nextRewardAt)}`));
  } else find('#drink').onclick = () => report(seat.send('drink'));
}
