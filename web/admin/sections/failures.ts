import type { FailureReport } from '../../../src/wire/messages/admin.js';
import { timeText } from '../../../src/wire/messages/admin-tables.js';
import { element } from '../../element.js';
import { showList } from '../../lobby/list.js';
import type { AdminApi, Lister, Part } from '../admin-api.js';
import { action, pagedSection, tag } from '../grid.js';
import { clearOutcome, showOutcome } from '../outcome.js';
import { killAction, resumeAction } from './worlds.js';
import './failures.css';

function consequenceOf({ rule, outcome }: FailureReport): string {
  if (outcome === 'paused') return 'The world was paused at its last good state.';
  if (outcome === 'ended') return 'The world ended.';
  if (outcome === 'undone')
    return `${rule === 'step' ? "That player's controls were dropped" : 'The step was undone'}, and the world played on.`;
  if (rule === 'upgradeSaved') return 'The player was given as much of their saved data as fits.';
  return `${rule === 'bot' ? 'That bot was dropped' : 'The view stayed where it was'}, and the world played on.`;
}

async function downloadReplay(admin: AdminApi, { id, world }: FailureReport): Promise<void> {
  const name = `world-${world}-failure-${id}.replay`;
  clearOutcome();
  await admin.download(`/failures/${id}/replay`, name).catch(({ message }: Error) => {
    throw new Error(`No replay of world ${world} was downloaded. ${message}`);
  });
  showOutcome('done', `Downloaded ${name}. To run it: tickwell replay ${name}`);
}

/** An open stack is left as it is, even if the failure has come again, so that a selection in it lasts. */
function stackOf(entryId: string, { stack }: FailureReport): Node {
  const open = document.querySelector(`#${entryId} details[open]`);
  if (open) return open.cloneNode(true);
  return element('details', { hidden: !stack }, element('summary', {}, 'Stack'), element('pre', {}, stack));
}

function entryOf(admin: AdminApi, failure: FailureReport): HTMLElement {
  const { world, game, state, rule, message, count, last } = failure;
  const id = `failures-${failure.id}`;
  const times = count === 1 ? 'Once, at' : `${count.toLocaleString()} times, last at`;
  const buttons = [
    ...(state === 'paused'
      ? [resumeAction(admin, 'Resume', world), killAction(admin, 'End', { id: world, game })]
      : []),
    ...(state === 'crashed' ? [resumeAction(admin, 'Bring back', world)] : []),
    action('Replay', `Download the replay of ${rule} in world ${world}`, () => downloadReplay(admin, failure)),
  ];
  return element(
    'li',
    { id },
    element('h3', {}, `${game} ${world} `, tag(state)),
    element('p', {}, element('code', {}, rule), ` failed. ${consequenceOf(failure)}`),
    element('p', { className: 'message' }, element('bdi', {}, message)),
    element('p', { className: 'faint' }, `${times} ${timeText(last)}`),
    stackOf(id, failure),
    element('div', { className: 'actions' }, ...buttons),
  );
}

/** Where games have failed. A message or a stack may quote a player. */
export function failuresPart(admin: AdminApi): Part {
  const list: Lister<FailureReport> = (paging) => admin.read('/failures', paging);
  return pagedSection('failures', 'No game has failed.', list, (section) => {
    const entries = section.appendChild(element('ul'));
    return (items) => {
      entries.hidden = !items.length;
      showList(
        entries,
        items.map((failure) => entryOf(admin, failure)),
      );
    };
  });
}
