import type { Seat } from 'tickwell/client';
import { inWords } from '../../goods.js';
import { isAt } from '../../tiles.js';
import type { Town } from '../game.js';
import { button, element, fill, find, onSubmit } from './dom.js';
import { goodsForm } from './goods-form.js';
import { report } from './notices.js';

const amount = goodsForm('#bank-goods');

function showStatement(seat: Seat<Town>, guild: string): void {
  const [statement] = seat.mine.statements;
  find('#bank-form').hidden = !statement;
  fill('#statement', { guild, statement }, () => {
    if (!statement) return guild ? [element('p', 'dim', `Waiting to be let into "${guild}"`)] : [];
    return [
      element('p', '', `The vault of "${guild}" holds `, element('b', '', inWords(statement.goods))),
      element('p', 'dim', `Members: ${statement.members.map(({ name }) => name).join(', ')}`),
      ...statement.applicants.map(({ account, name }) =>
        element(
          'div',
          'row',
          element('span', '', `${name} asks to join`),
          button('Admit', () => report(seat.send('admit', { applicant: account }))),
        ),
      ),
    ];
  });
}

export function showBank(seat: Seat<Town>): void {
  const [panel, guildField] = [find('#bank'), find<HTMLInputElement>('#guild')];
  onSubmit('#guild-form', () => report(seat.send('joinGuild', { guild: guildField.value })));
  onSubmit('#bank-form', (pressed) =>
    report(seat.send(pressed === 'withdraw' ? 'withdraw' : 'deposit', { goods: amount() })),
  );
  panel.hidden = true;
  seat.onFrame(() => {
    const [hero] = seat.mine.heroes;
    if (!hero) return;
    const isThere = isAt(seat.level, hero, 'bank');
    if (isThere && panel.hidden && hero.guild) {
      guildField.value = hero.guild;
      // The bank answers with a statement.
      if (!seat.mine.statements.length) void seat.send('joinGuild', { guild: hero.guild });
    }
    panel.hidden = !isThere;
    showStatement(seat, hero.guild);
  });
}
