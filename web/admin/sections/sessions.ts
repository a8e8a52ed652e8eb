import type { NodeReport } from '../../../src/wire/messages/admin.js';
import { type NodeSession, SESSION_CELLS } from '../../../src/wire/messages/admin-tables.js';
import type { AdminApi, Lister, Part } from '../admin-api.js';
import { ask, choiceField, textField } from '../forms.js';
import { action, drawn, pagedTable } from '../grid.js';
import { accountText } from '../outcome.js';
import { figure, sum } from '../rates.js';
import { askBan } from './bans.js';

const nameOf = ({ account, name }: NodeSession): string => account?.name ?? name;

function kick(admin: AdminApi, session: NodeSession): void {
  const { account } = session;
  ask({
    title: `Kick ${nameOf(session)}`,
    note: 'This connection is closed and its seat is freed. They may come back at once.',
    fields: [textField('Reason, if you want to give one', 'reason')],
    verb: 'Kick',
    act: ({ reason }) =>
      admin.order('POST /admin/kicks', `Kicked ${account ? accountText(account) : session.name}`, {
        session: session.id,
        reason,
      }),
  });
}

function ban(admin: AdminApi, session: NodeSession): void {
  const { account, address } = session;
  const choices: [string, string][] = [];
  const offer = (text: string, target: object): number => choices.push([text, JSON.stringify(target)]);
  if (account) offer(account.guest ? 'This guest' : 'This account', { account: account.id });
  if (address?.includes(':')) offer(`The network ${address}/64`, { address: `${address}/64` });
  if (address) offer(`The address ${address}`, { address });
  askBan(admin, `Ban ${nameOf(session)}`, [choiceField('Ban', 'whom', choices)], ({ whom }) => JSON.parse(whom));
}

export function sessionsPart(admin: AdminApi): Part {
  // Each node pages its own sessions, so a page holds that page of every node.
  const list: Lister<NodeSession> = async (paging) => {
    const nodes = await admin.read<NodeReport[]>('/nodes', paging);
    return {
      total: sum(nodes.map(({ sessions }) => sessions.total)),
      items: nodes.flatMap(({ node, sessions }) => sessions.items.map((session) => ({ ...session, node }))),
      hasMore: nodes.some(({ sessions }) => sessions.total > paging.offset + paging.limit),
    };
  };
  const { Node: nodeCell, ...cells } = drawn<NodeSession, keyof typeof SESSION_CELLS>(SESSION_CELLS);
  return pagedTable('sessions', 'Nobody is connected.', list, {
    idOf: ({ id }) => id,
    cells: {
      ...cells,
      'Round trip': ({ roundTripMs }) => figure(roundTripMs && Math.round(roundTripMs), 'ms'),
      Node: nodeCell,
      '': (session) => [
        action('Kick', `Kick ${nameOf(session)}`, () => kick(admin, session)),
        action('Ban', `Ban ${nameOf(session)}`, () => ban(admin, session)),
      ],
    },
  });
}
