import type { WorldSummary } from '../../src/wire/messages/admin.js';
import type { AdminApi, Lister, Part } from './admin-api.js';
import { ask, textField } from './forms.js';
import { action, pagedTable, tag, userText } from './grid.js';

export function worldsPart(admin: AdminApi, inspect: (world: WorldSummary) => void): Part {
  const announce = ({ id }: WorldSummary): void =>
    ask({
      title: `Announce in world ${id}`,
      note: 'Only its players and spectators are told.',
      fields: [textField('Text', 'text', { required: true })],
      verb: 'Announce',
      isHarmless: true,
      act: ({ text }) => admin.order('POST /admin/announcements', 'Announced', { text, world: id }),
    });
  const kill = ({ id }: WorldSummary): void =>
    ask({
      title: `Kill world ${id}`,
      note: 'It ends for everyone in it, and cannot be brought back.',
      verb: 'Kill',
      act: () => admin.order(`DELETE /worlds/${id}`, `World ${id} is killed`),
    });
  const list: Lister<WorldSummary> = (paging) => admin.read('/worlds', paging);
  return pagedTable('worlds', 'No world is running.', list, {
    idOf: ({ id }) => id,
    cells: {
      World: ({ id, game, kind, durable }) => [
        `${game} ${id}`,
        kind === 'private' ? tag('private') : undefined,
        durable ? undefined : tag('not stored'),
      ],
      Players: ({ players, seats }) => `${players.toLocaleString()} of ${seats.toLocaleString()}`,
      Bots: ({ bots }) => bots,
      Watching: ({ spectators }) => spectators,
      Phase: ({ phase, open }) => [userText(phase || '–'), open ? undefined : tag('closed')],
      Node: ({ node }) => node,
      '': (world) => [
        action('Inspect', `Inspect world ${world.id}`, () => inspect(world)),
        action('Announce', `Announce in world ${world.id}`, () => announce(world)),
        action('Kill', `Kill world ${world.id}`, () => kill(world)),
      ],
    },
  });
}
