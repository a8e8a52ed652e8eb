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
  const destination = (): string => String(to).replace(/^(\S+) \(new\)$/, 'a new world of $1');
  switch (name) {
    case '@posted':
      return ['Posted', `${letter()} to ${to}`];
    case '@received':
      return reason === undefined
        ? ['Received', `${letter()} from ${from}`]
        : ['Rejected', `${letter()} from ${from}: ${reason}`];
    case '@returned':
      return ['Came back', `${letter()} from ${to}: ${reason}`];
    case '@transferred':
      return ['Left', `${names()} for ${destination()}`];
    case '@arrived':
      return ['Arrived', from === undefined ? names() : `${names()} from ${from}`];
    case '@transferFailed':
      return ['Transfer failed', `${names()} to ${destination()}: ${reason}`];
    default:
      return undefined;
  }
}
