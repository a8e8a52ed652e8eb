import type { AccountSessions } from '../../lobby/sessions/account-sessions.js';
import type { Store } from '../../store/store.js';

const TOKENS_PER_QUERY = 1000;

/** Finds in the database the bans and sign-outs of which no broadcast came, because a node was out of reach. */
export class MissedBroadcasts {
  private isDue = false;
  private isReading = false;

  constructor(
    private readonly accountSessions: AccountSessions,
    private readonly store: Store,
  ) {}

  suspect(): void {
    this.isDue = true;
  }

  /** To be called regularly. Nodes that come into reach together cost one reading, and one that fails is repeated. */
  async catchUp(): Promise<void> {
    if (!this.isDue || this.isReading) return;
    this.isDue = false;
    this.isReading = true;
    try {
      await this.accountSessions.readBans();
      await this.readSignOuts();
    } catch {
      this.isDue = true;
    }
    this.isReading = false;
  }

  private async readSignOuts(): Promise<void> {
    const holders = this.accountSessions.tokenHolders();
    const hashes = [...holders.keys()];
    while (hashes.length) {
      const some = hashes.splice(0, TOKENS_PER_QUERY);
      const stored = new Set(await this.store.query('tokensAmong', some));
      for (const tokenHash of some.filter((hash) => !stored.has(hash)))
        this.accountSessions.hear({
          type: 'dismissed',
          account: holders.get(tokenHash) as number,
          signIn: { tokenHash },
          others: false,
        });
    }
  }
}
