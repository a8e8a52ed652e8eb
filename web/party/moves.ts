import type { Party, Session } from 'tickwell/client';
import { ROOT } from '../root.js';

type Move = NonNullable<Party['world']>;

/** How long a hidden tab leaves a move to one that is on the screen. */
const HEAD_START_MS = 1000;

/** The server leads this address to the page of the world's game. */
export const pageOfWorld = (invite: string): string => `${ROOT}invite/${invite}`;

/**
 * Hears each time that the leader takes this account to another world while the page is open. Where the party was
 * before that is no news, so a member who has come here from there stays here.
 */
export function onPartyMove(session: Session, listener: (move: Move) => void): void {
  let known: { party?: number; at?: number } = {};
  session.onParty((party) => {
    const hasMoved = party?.id === known.party && party?.world?.at !== known.at;
    known = { party: party?.id, at: party?.world?.at };
    if (hasMoved && party?.world && party.members[0].id !== session.account?.id) listener(party.world);
  });
  // Back can bring this very page out of the browser's cache.
  addEventListener('pagehide', () => (known = {}));
}

/** Whether this is the first of the account's tabs to ask. Two that went would take the seat from each other. */
function isFirstToFollow({ account }: Session, { invite, at }: Move): boolean {
  const [key, move] = [`tickwell party ${ROOT} ${account?.id}`, `${invite} ${at}`];
  try {
    if (localStorage.getItem(key) === move) return false;
    localStorage.setItem(key, move);
  } catch {
    // A browser that refuses storage has another guest in each tab.
  }
  return true;
}

/** Goes to the party's world, and says whether it does. It stays if the seat there has gone, or another tab goes. */
export async function followParty(session: Session, move: Move): Promise<boolean> {
  if (document.hidden) await new Promise((resolve) => setTimeout(resolve, HEAD_START_MS));
  const seats = await session.seats().catch(() => []);
  if (!seats.some(({ invite }) => invite === move.invite) || !isFirstToFollow(session, move)) return false;
  location.assign(pageOfWorld(move.invite));
  return true;
}
