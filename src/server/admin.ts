import { type Clock, every } from '../base/clock.js';
import { messageOf } from '../base/errors.js';
import type { Accounts } from '../lobby/accounts/accounts.js';
import { Oversight, type OversightParts } from '../lobby/admin/admin-commands.js';
import { Users } from '../lobby/admin/user-commands.js';
import { LobbyError } from '../lobby/errors.js';
import type { Store } from '../store/store.js';
import type { Paging } from '../wire/messages/admin.js';
import type { Standing } from './topology.js';

export const REREAD_BANS_MS = 60_000;

interface AdministrationParts extends Omit<OversightParts, 'users' | 'nodes'> {
  readonly store: Store;
  readonly accounts: Accounts;
  readonly clock: Clock;
  readonly standing: Standing;
}

/** Puts the stored bans in force, and builds what admins and `tickwell users` work with. */
export async function openAdministration(parts: AdministrationParts, undo: (() => unknown)[]): Promise<Oversight> {
  const { members } = parts.lobby;
  await members.readBans();
  // This finds the bans of which no notice came. If the store fails, the next round tries again.
  undo.push(every(parts.clock, REREAD_BANS_MS, () => void members.readBans().catch(() => {})));
  const reports = parts.standing.everywhere('report', (paging: Paging) => oversight.report(paging));
  const oversight: Oversight = new Oversight({
    ...parts,
    nodes: async (paging) => (await reports(paging)).flatMap(({ answer }) => answer ?? []),
    users: new Users({ ...parts, tell: (notice) => members.tell(notice) }),
    reload: () =>
      parts.reload().catch((error) => {
        throw new LobbyError('reload-refused', `The reload is refused, and the old code plays on. ${messageOf(error)}`);
      }),
  });
  return oversight;
}
