import type { WorldSummary } from '../../src/wire/messages/admin.js';
import { WORLD_CELLS } from '../../src/wire/messages/admin-tables.js';
import type { AdminApi, Lister, Part } from './admin-api.js';
import { ask, textField } from './forms.js';
import { action, drawn, pagedTable } from './grid.js';
import { isolated } from './outcome.js';

export function worldsPart(admin: AdminApi, inspect: (world: WorldSummary) => void): Part {
  const announce = ({ id }: WorldSummary): void =>
    ask({
      title: `Announce in world ${id}`,
      note: 'Only its players and spectators are told.',
      fields: [textField('Text', 'text', { required: true })],
      verb: 'Announce',
      isHarmless: true,
      act: ({ text }) =>
        admin.order('POST /admin/announcements', `Announced in world ${id}: ${isolated(text)}`, { text, world: id }),
    });
  const kill = ({ id, game }: WorldSummary): void =>
    ask({
      title: `Kill world ${id}`,
      note: 'It ends for everyone in it, and cannot be brought back.',
      verb: 'Kill',
      act: () => admin.order(`DELETE /worlds/${id}`, `Killed world ${id} of ${game}`),
    });
  const list: Lister<WorldSummary> = (paging) => admin.read('/worlds', paging);
  return pagedTable('worlds', 'No world is running.', list, {
    idOf: ({ id }) => id,
    cells: {
      ...drawn(WORLD_CELLS),
      '': (world) => [
        action('Inspect', `Inspect world ${world.id}`, () => inspect(world)),
        action('Announce', `Announce in world ${world.id}`, () => announce(world)),
        action('Kill', `Kill world ${world.id}`, () => kill(world)),
      ],
    },
  });
}
