import type { Session } from 'tickwell/client';
import { showStatus } from '../notices.js';
import { followParty, onPartyMove, pageOfWorld } from '../party/moves.js';

/** Takes a game's page to another world. While it is on its way, the end of its own seat is no news. */
export class Departure {
  private isLeaving: Promise<boolean> | boolean = false;

  constructor(session: Session) {
    onPartyMove(session, (move) => {
      const { seat } = session;
      if (seat?.invite !== move.invite || seat.player === undefined) this.isLeaving = followParty(session, move);
    });
  }

  /** For a link that the player has chosen. `first` settles before the page goes. */
  async byLink(href: string, first: () => Promise<unknown>): Promise<void> {
    this.isLeaving = true;
    await first();
    location.assign(href);
  }

  /** Goes to the page of the seat that a transfer has given the session. The seat is held meanwhile. */
  afterTransfer(invite: string): void {
    this.isLeaving = true;
    showStatus('Moving to another world…');
    // Back must not lead into the world that the player has left.
    location.replace(pageOfWorld(invite));
  }

  /** Shows something now or, if the page is leaving, when Back brings it out of the browser's cache. */
  async unlessLeaving(show: () => void): Promise<void> {
    if (await this.isLeaving) addEventListener('pageshow', show, { once: true });
    else show();
  }
}
