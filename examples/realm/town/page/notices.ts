import { element, find } from './dom.js';

const SHOWN_MS = 4000;
const MAX_SHOWN = 3;

export function notify(text: string): void {
  const list = find('#notices');
  const notice = list.appendChild(element('p', '', text));
  if (list.childElementCount > MAX_SHOWN) list.firstElementChild?.remove();
  setTimeout(() => notice.remove(), SHOWN_MS);
}

/** Shows why an input was turned down or, if it was not, the text `done`. */
export async function report(
  sent: Promise<{ ok: true } | { ok: false; reason: string }>,
  done?: string,
): Promise<void> {
  const result = await sent;
  if (!result.ok) notify(result.reason);
  else if (done) notify(done);
}

export const reportFailure = (command: Promise<unknown>): void =>
  void command.catch((error: Error) => notify(error.message));
