import type { WorldSummary } from '../../../src/wire/messages/admin.js';
import { WORLD_CELLS } from '../../../src/wire/messages/admin-tables.js';
import type { AdminApi, Lister, Part } from '../admin-api.js';
import { ask, textField } from '../forms.js';
import { action, drawn, pagedTable } from '../grid.js';
import { isolated } from '../outcome.js';

const ENDED = { Kill: 'Killed', End: 'Ended' };

/** The button that kills a world, once that is confirmed. */
export function killAction(
  admin: AdminApi,
  verb: keyof typeof ENDED,
  { id, game, key, mail }: Pick<WorldSummary, 'id' | 'game' | 'key' | 'mail'>,
): Node {
  const name = key ? isolated(`${game}/${key}`) : `This world of ${game}`;
  const title = `${verb} world ${id}`;
  return action(verb, title, () =>
    ask({
      title,
      note: `${name} ends for everyone in it, and cannot be brought back.${mail ? ' Its waiting mail goes back.' : ''}`,
      verb,
      act: () => admin.order(`DELETE /worlds/${id}`, `${ENDED[verb]} world ${id} of ${game}`),
    }),
  );
}

/** The button that resumes a paused world, or brings back one that has crashed. */
export const resumeAction = (admin: AdminApi, verb: 'Resume' | 'Bring back', id: number): Node =>
  action(verb, `${verb} world ${id}`, () =>
    admin.order<{ message: string }>(`POST /admin/worlds/${id}/resume`, ({ message }) => message),
  );

/** `lastingWent` hears that a lasting world is no longer shown, as when it has gone to sleep. */
export function worldsPart(admin: AdminApi, inspect: (world: WorldSummary) => void, lastingWent: () => void): Part {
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
  let shown: readonly WorldSummary[] = [];
  const list: Lister<WorldSummary> = async (paging) => {
    const page = await admin.read<Awaited<ReturnType<Lister<WorldSummary>>>>('/worlds', paging);
    if (shown.some(({ id, lasting }) => lasting && !page.items.some((world) => world.id === id))) lastingWent();
    shown = page.items;
    return page;
  };
  return pagedTable('worlds', 'No world is running.', list, {
    idOf: ({ id }) => id,
    cells: {
      ...drawn(WORLD_CELLS),
      '': (world) => [
        world.paused ? resumeAction(admin, 'Resume', world.id) : undefined,
        action('Inspect', `Inspect world ${world.id}`, () => inspect(world)),
        action('Announce', `Announce in world ${world.id}`, () => announce(world)),
        killAction(admin, 'Kill', world),
      ],
    },
  });
}
