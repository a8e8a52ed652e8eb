import type { Ban } from '../../../src/wire/messages/admin.js';
import { BAN_CELLS, endText } from '../../../src/wire/messages/admin-tables.js';
import { find } from '../../element.js';
import type { AdminApi, Lister, Part } from '../admin-api.js';
import { ask, choiceField, type Fields, textField } from '../forms.js';
import { action, drawn, pagedTable } from '../grid.js';
import { accountText } from '../outcome.js';

const HOUR = 3600;
const LENGTHS: [string, string][] = [
  ['An hour', `${HOUR}`],
  ['A day', `${24 * HOUR}`],
  ['A week', `${7 * 24 * HOUR}`],
  ['30 days', `${30 * 24 * HOUR}`],
  ['Until it is lifted', ''],
];

const nameOf = ({ account, target }: Ban): string => account?.name ?? target;
const whoIs = ({ account, target }: Ban): string => (account ? accountText(account) : target);
const bannedText = (ban: Ban): string =>
  `Banned ${whoIs(ban)} ${ban.until === undefined ? 'with no end' : `until ${endText(ban.until)}`}`;

/** The tables show an id as `#10`, so that is an id even where a name is asked for. */
function typedTarget({ kind, which }: Fields): object {
  const [, mark, id] = /^\s*(#?)\s*(\d+)\s*$/.exec(which) ?? [];
  if (kind === 'account' && !id) throw new Error('An id is a number, such as #10');
  return kind === 'account' || (kind === 'name' && mark) ? { account: Number(id) } : { [kind]: which.trim() };
}

/** `whom` are the fields that say who is meant, and `targetOf` reads them. */
export function askBan(admin: AdminApi, title: string, whom: Node[], targetOf: (fields: Fields) => object): void {
  ask({
    title,
    note: 'They are disconnected at once, and told the reason.',
    fields: [...whom, textField('Reason', 'reason', { required: true }), choiceField('For', 'seconds', LENGTHS)],
    verb: 'Ban',
    act: async (fields) =>
      admin.order('POST /admin/bans', bannedText, {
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
      typedTarget,
    );
  const lift = (ban: Ban): Promise<unknown> =>
    admin.order(
      'DELETE /admin/bans',
      `Lifted the ban of ${whoIs(ban)}`,
      ban.account ? { account: ban.account.id } : { address: ban.target },
    );
  const list: Lister<Ban> = (paging) => admin.read('/bans', paging);
  return pagedTable('bans', 'Nobody is banned.', list, {
    idOf: ({ target }) => target,
    cells: {
      ...drawn(BAN_CELLS),
      '': (ban) => action('Lift', `Lift the ban of ${nameOf(ban)}`, () => lift(ban)),
    },
  });
}
