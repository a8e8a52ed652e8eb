import type { Ban } from '../../src/wire/messages/admin.js';
import { find } from '../element.js';
import { flashError } from '../notices.js';
import type { AdminApi, Lister, Part } from './admin-api.js';
import { ask, choiceField, type Fields, textField } from './forms.js';
import { action, pagedTable, tag, userText } from './grid.js';

const HOUR = 3600;
const LENGTHS: [string, string][] = [
  ['An hour', `${HOUR}`],
  ['A day', `${24 * HOUR}`],
  ['A week', `${7 * 24 * HOUR}`],
  ['30 days', `${30 * 24 * HOUR}`],
  ['Until it is lifted', ''],
];

const dateText = (ms: number): string => new Date(ms).toLocaleString([], { dateStyle: 'medium', timeStyle: 'short' });
const nameOf = ({ account, target }: Ban): string => account?.name ?? target;

/** `whom` are the fields that say who is meant, and `targetOf` reads them. */
export function askBan(admin: AdminApi, title: string, whom: Node[], targetOf: (fields: Fields) => object): void {
  ask({
    title,
    note: 'They are disconnected at once, and told the reason.',
    fields: [...whom, textField('Reason', 'reason', { required: true }), choiceField('For', 'seconds', LENGTHS)],
    verb: 'Ban',
    act: (fields) =>
      admin.order('POST /admin/bans', 'The ban is in force', {
        ...targetOf(fields),
        reason: fields.reason,
        seconds: Number(fields.seconds) || undefined,
      }),
  });
}

export function bansPart(admin: AdminApi): Part {
  const kinds: [string, string][] = [
    ['An account, by name', 'name'],
    ['An account or a guest, by id', 'account'],
    ['An address or a range', 'address'],
  ];
  find('#add-ban').onclick = () =>
    askBan(
      admin,
      'Add a ban',
      [choiceField('Ban', 'kind', kinds), textField('Which', 'which', { required: true })],
      ({ kind, which }) => ({
        [kind]: kind === 'account' && /^\s*\d+\s*$/.test(which) ? Number(which) : which,
      }),
    );
  const lift = ({ account, target }: Ban): unknown =>
    admin
      .order('DELETE /admin/bans', 'The ban is lifted', account ? { account: account.id } : { address: target })
      .catch(flashError);
  const list: Lister<Ban> = (paging) => admin.read('/bans', paging);
  return pagedTable('bans', 'Nobody is banned.', list, {
    idOf: ({ target }) => target,
    cells: {
      Who: (ban) => [userText(nameOf(ban)), ban.account && tag(`#${ban.account.id}`)],
      Reason: ({ reason }) => userText(reason),
      By: ({ by }) => userText(by),
      Since: ({ since }) => dateText(since),
      Until: ({ until }) => (until ? dateText(until) : 'It is lifted'),
      '': (ban) => action('Lift', `Lift the ban of ${nameOf(ban)}`, () => lift(ban)),
    },
  });
}
