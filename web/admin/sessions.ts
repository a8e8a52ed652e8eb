import type { NodeReport, SessionReport } from '../../src/wire/messages/admin.js';
import type { AdminApi, Lister, Part } from './admin-api.js';
import { askBan } from './bans.js';
import { ask, choiceField, textField } from './forms.js';
import { action, pagedTable, tag, userText } from './grid.js';
import { figure, sum } from './rates.js';

const WIRES = { websocket: 'WebSocket', udp: 'UDP', webrtc: 'WebRTC', text: 'Text', adapter: 'Adapter' };

type Listed = SessionReport & { readonly node: string };

const nameOf = ({ account, name }: Listed): string => account?.name ?? name;

function kick(admin: AdminApi, session: Listed): void {
  ask({
    title: `Kick ${nameOf(session)}`,
    note: 'This connection is closed and its seat is freed. They may come back at once.',
    fields: [textField('Reason, if you want to give one', 'reason')],
    verb: 'Kick',
    act: ({ reason }) => admin.order('POST /admin/kicks', 'Kicked', { session: session.id, reason }),
  });
}

function ban(admin: AdminApi, session: Listed): void {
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
  const list: Lister<Listed> = async (paging) => {
    const nodes = await admin.read<NodeReport[]>('/nodes', paging);
    return {
      total: sum(nodes.map(({ sessions }) => sessions.total)),
      items: nodes.flatMap(({ node, sessions }) => sessions.items.map((session) => ({ ...session, node }))),
      hasMore: nodes.some(({ sessions }) => sessions.total > paging.offset + paging.limit),
    };
  };
  return pagedTable('sessions', 'Nobody is connected.', list, {
    idOf: ({ id }) => id,
    cells: {
      Account: ({ account, name }) =>
        account
          ? [userText(account.name), tag(`${account.admin ? 'admin ' : account.guest ? 'guest ' : ''}#${account.id}`)]
          : name,
      Wire: ({ wire }) => wire && WIRES[wire],
      Address: ({ address }) => address,
      World: ({ game, world, spectating }) =>
        game ? [`${game} ${world ?? 'practice'}`, spectating ? tag('watching') : undefined] : '–',
      'Round trip': ({ roundTripMs }) => figure(roundTripMs && Math.round(roundTripMs), 'ms'),
      Node: ({ node }) => node,
      '': (session) => [
        action('Kick', `Kick ${nameOf(session)}`, () => kick(admin, session)),
        action('Ban', `Ban ${nameOf(session)}`, () => ban(admin, session)),
      ],
    },
  });
}
