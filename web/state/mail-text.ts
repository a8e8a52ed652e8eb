import type { ReplayEvent } from 'tickwell/client';

/** One of a replay's events of mail and transfers, in words. The result is absent for any other event. */
export function mailText(
  { name, payload: event }: Pick<ReplayEvent, 'name' | 'payload'>,
  fieldsText: (fields: object) => string,
): [title: string, text: string] | undefined {
  const { to, from, input, payload, players, reason } = event;
  const letter = (): string => {
    const fields = fieldsText(payload ?? {});
    return fields ? `${input} (${fields})` : `${input}`;
  };
  const names = (): string => [players].flat().join(', ');
  switch (name) {
    case '@posted':
      return ['Posted', `${letter()} to ${to}`];
    case '@received':
      return ['Received', `${letter()} from ${from}`];
    case '@returned':
      return ['Came back', `${letter()} from ${to}: ${reason}`];
    case '@transferred':
      return ['Left', `${names()} for ${String(to).replace(/^(\S+) \(new\)$/, 'a new world of $1')}`];
    case '@arrived':
      return ['Arrived', names()];
    case '@transferFailed':
      return ['Transfer failed', `${reason}`];
    default:
      return undefined;
  }
}
