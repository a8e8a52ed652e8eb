import type { Session } from 'tickwell/client';
import { find } from '../element.js';
import { followParty, onPartyMove } from '../party/moves.js';
import { partyPanel } from '../party/panel.js';

/** Adds the party's button, joins the party of a link such as `?party=CODE`, and goes where the leader goes. */
export function addParty(session: Session): void {
  const { parts, join } = partyPanel(session);
  find('#account').before(...parts);
  onPartyMove(session, (move) => void followParty(session, move));

  const address = new URL(location.href);
  const code = address.searchParams.get('party');
  if (code === null) return;
  // A reload must not bring back someone who has left since.
  address.searchParams.delete('party');
  history.replaceState(null, '', address);
  void join(code);
}
