/** What "My games" knows of a game. It travels as one line, which reads well in any list that shows notes. */
export interface Note {
  readonly headline: string;
  /** In Unix time. It comes back cut to the minute. */
  readonly deadline?: number;
  readonly opponent?: string;
}

export const YOUR_MOVE = 'Your move';
/** Stands before a result that the player has not seen. */
export const UNSEEN = 'New: ';

// The name comes last, since it may hold anything.
const LINE = /^(.*?)(?: · until (\S+ \S+) UTC)?(?: · against (.*))?$/s;

/** As in `Your move · until 2030-01-04 09:30 UTC · against Ann`. */
export function writeNote({ headline, deadline, opponent }: Note): string {
  const until = deadline && `until ${new Date(deadline).toISOString().slice(0, 16).replace('T', ' ')} UTC`;
  return [headline, until, opponent && `against ${opponent}`].filter(Boolean).join(' · ');
}

export function readNote(line: string): Note {
  const [, headline = line, until, opponent] = LINE.exec(line) ?? [];
  return { headline, deadline: until ? Date.parse(`${until.replace(' ', 'T')}Z`) : undefined, opponent };
}

export const wantsAttention = ({ headline }: Note): boolean =>
  headline.startsWith(YOUR_MOVE) || headline.startsWith(UNSEEN);
