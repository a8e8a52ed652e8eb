import type { Session } from 'tickwell/client';

/** The game goes ahead without an answer, which a failing store never gives. */
const PATIENCE_MS = 2000;

/**
 * Goes to the page of each world that a party's leader takes this player to. It settles once the server knows that the
 * session follows, so that the page's own entry comes after any seat which that brings.
 */
export function followLeader(session: Session): Promise<void> {
  let known: { party?: number; at?: number } = {};
  addEventListener('pagehide', () => (known = {}));
  return new Promise((resolve) => {
    setTimeout(resolve, session.account ? PATIENCE_MS : 0);
    session.onParty((party) => {
      const hasMoved = party?.id === known.party && party?.world?.at !== known.at;
      known = { party: party?.id, at: party?.world?.at };
      resolve();
      if (!hasMoved || !party?.world || party.members[0].id === session.account?.id) return;
      if (party.world.invite === session.seat?.invite && session.seat.player) return;
      location.assign(`../../invite/${party.world.invite}`);
    });
  });
}
