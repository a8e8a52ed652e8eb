import type { Player } from 'tickwell';
import type { Seat } from 'tickwell/client';
import { inWords } from '../../goods.js';
import type { Town } from '../game.js';
import { button, element, fill, find, onSubmit } from './dom.js';
import { goodsForm } from './goods-form.js';
import { report } from './notices.js';

const [give, want] = [goodsForm('#give'), goodsForm('#want')];

function showOffers(seat: Seat<Town>): void {
  const nameOf = (player: Player): string => seat.state.heroes.find((hero) => hero.player === player)?.name ?? '';
  fill('#offers', seat.state.offers, (offers) =>
    offers.map(({ id: offer, from, to, give, want }) => {
      const terms = `${inWords(give)} for ${inWords(want)}`;
      const decline = (): unknown => report(seat.send('decline', { offer }));
      if (from === seat.player)
        return element(
          'div',
          'row',
          element('span', '', `You offer ${nameOf(to)} ${terms}`),
          button('Cancel', decline),
        );
      // The page says "done" only once no crash can undo the trade.
      const accept = (): unknown => report(seat.send('accept', { offer }, { stored: true }), 'The trade is done');
      const text = element('span', '', `${nameOf(from)} offers ${terms}`);
      return element('div', 'row', text, button('Accept', accept), button('Decline', decline));
    }),
  );
}

export function showTrade(seat: Seat<Town>): void {
  const partner = find<HTMLSelectElement>('#partner');
  onSubmit('#trade-form', () =>
    report(seat.send('offer', { to: Number(partner.value) as Player, give: give(), want: want() })),
  );
  seat.onFrame(() => {
    const others = seat.state.heroes.flatMap(({ player, name }) => (player === seat.player ? [] : { player, name }));
    fill('#partner', others, () => [
      new Option(others.length ? 'Choose a hero' : 'Nobody else is in town', ''),
      ...others.map(({ player, name }) => new Option(name, `${player}`, false, `${player}` === partner.value)),
    ]);
    showOffers(seat);
  });
}
