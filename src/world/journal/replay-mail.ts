import type { Address } from '../../game/api/mail.js';
import type { Payload } from '../../game/schema/values.js';
import type { Step } from '../engine/step.js';
import type { WorldState } from '../engine/world-state.js';

/** What a replay shows of mail and transfers, beside the game's own events. No event's name can start with `@`. */
export interface MailEvent {
  readonly name: `@${'posted' | 'received' | 'returned' | 'transferred' | 'arrived' | 'transferFailed'}`;
  readonly payload: Payload;
}

const worldText = ({ game, key, id }: Address): string =>
  key === undefined ? `${game} ${id ?? '(new)'}` : `${game}/${key}`;

function takenIn(step: Step): MailEvent | undefined {
  if (step.kind === 'server' && step.from)
    return { name: '@received', payload: { from: worldText(step.from), input: step.name, payload: step.payload } };
  if (step.kind === 'returned')
    return {
      name: '@returned',
      payload: { to: worldText(step.to), input: step.name, payload: step.payload, reason: step.reason },
    };
  if (step.kind === 'arrive')
    return { name: '@arrived', payload: { players: step.newcomers.map(({ person }) => person.name) } };
  if (step.kind === 'transfer' && step.refusal !== undefined)
    return { name: '@transferFailed', payload: { reason: step.refusal } };
  return undefined;
}

/** For a step that has just run. */
export function mailEventsOf(step: Step, { effects }: WorldState): MailEvent[] {
  const sent = effects.flatMap((effect): MailEvent | [] => {
    if (effect.kind !== 'post') return [];
    const { letter } = effect;
    const to = worldText(letter.to);
    if (letter.kind === 'mail')
      return { name: '@posted', payload: { to, input: letter.name, payload: letter.payload } };
    return letter.kind === 'arrival'
      ? { name: '@transferred', payload: { to, players: letter.travellers.map(({ person }) => person.name) } }
      : [];
  });
  const taken = takenIn(step);
  return taken ? [taken, ...sent] : sent;
}
