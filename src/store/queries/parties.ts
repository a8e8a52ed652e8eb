import { sql } from 'kysely';
import type { Database } from '../tables.js';
import type { NamedAccount } from './accounts.js';
import { inChunks, ROWS_AT_ONCE } from './bulk.js';

/** A party as it stands after a change. Without members, it has ended. */
export interface StoredParty {
  readonly id: number;
  readonly code: string;
  readonly revision: number;
  readonly world: string | null;
  /** The leader first. */
  readonly members: readonly (NamedAccount & { readonly away: number })[];
}

async function partyById(db: Database, id: number): Promise<StoredParty | undefined> {
  const party = await db.selectFrom('parties').selectAll().where('id', '=', id).executeTakeFirst();
  const members = db
    .selectFrom('party_members')
    .innerJoin('accounts', 'id', 'account_id')
    .select(['id', 'kind', 'name', 'away']);
  return party && { ...party, members: await members.where('party_id', '=', id).orderBy('place').execute() };
}

async function partyIdOf(db: Database, account: number): Promise<number | undefined> {
  return (await db.selectFrom('party_members').select('party_id').where('account_id', '=', account).executeTakeFirst())
    ?.party_id;
}

/** Changes a party, with its row locked, and returns it as it then is. */
async function change(
  db: Database,
  id: number | undefined,
  action: (revision: number) => Promise<unknown>,
): Promise<StoredParty[]> {
  if (id === undefined) return [];
  const locked = await db
    .updateTable('parties')
    .set({ revision: sql`revision + 1` })
    .where('id', '=', id)
    .returning('revision')
    .executeTakeFirst();
  if (!locked) return [];
  await action(locked.revision);
  const party = (await partyById(db, id)) as StoredParty;
  if (!party.members.length) await db.deleteFrom('parties').where('id', '=', id).execute();
  return [party];
}

const membership = (db: Database, account: number) => db.updateTable('party_members').where('account_id', '=', account);
const add = (db: Database, party_id: number, account_id: number, place: number): Promise<unknown> =>
  db.insertInto('party_members').values({ party_id, account_id, place, seen_at: Date.now() }).execute();

export const partyReads = {
  async partyOf(db: Database, account: number): Promise<StoredParty | undefined> {
    const id = await partyIdOf(db, account);
    return id === undefined ? undefined : partyById(db, id);
  },
};

/** Each answers with the parties that it has changed. */
export const partyWrites = {
  /** Changes nothing if the account has a party. */
  async addParty(db: Database, account: number, code: string): Promise<StoredParty[]> {
    const own = await partyReads.partyOf(db, account);
    if (own) return [own];
    const { id } = await db.insertInto('parties').values({ code }).returning('id').executeTakeFirstOrThrow();
    return change(db, id, (place) => add(db, id, account, place));
  },

  /** The party that was joined comes last. The account leaves any other. */
  async joinParty(
    db: Database,
    account: number,
    code: string,
    max: number,
  ): Promise<StoredParty[] | 'unknown' | 'full'> {
    const { id } =
      (await db.selectFrom('parties').select('id').where('code', '=', code).forUpdate().executeTakeFirst()) ?? {};
    const party = id === undefined ? undefined : await partyById(db, id);
    if (!party?.members.length) return 'unknown';
    if (party.members.some((member) => member.id === account)) return [party];
    if (party.members.length >= max) return 'full';
    const left = await partyWrites.leaveParty(db, account);
    return left.concat(await change(db, party.id, (place) => add(db, party.id, account, place)));
  },

  /** With `party`, only if the account is in that one. */
  async leaveParty(db: Database, account: number, party?: number): Promise<StoredParty[]> {
    const id = await partyIdOf(db, account);
    if (id !== (party ?? id)) return [];
    return change(db, id, () =>
      db
        .deleteFrom('party_members')
        .where('account_id', '=', account)
        .where('party_id', '=', id as number)
        .execute(),
    );
  },

  async setPartyPresence(db: Database, account: number, isAway: boolean): Promise<StoredParty[]> {
    return change(db, await partyIdOf(db, account), () =>
      membership(db, account)
        .set({ away: Number(isAway), seen_at: Date.now() })
        .execute(),
    );
  },

  /** With no changes, it is for a party whose members' accounts have changed. */
  changeParty: (db: Database, id: number, changes?: { world?: string; code?: string }): Promise<StoredParty[]> =>
    change(db, id, async () => changes && db.updateTable('parties').set(changes).where('id', '=', id).execute()),

  /**
   * Notes that these members are connected. Of the others, those unseen for `awayMs` are away, and those unseen for
   * `goneMs` leave.
   */
  async renewParties(
    db: Database,
    connected: number[],
    awayMs: number,
    goneMs: number,
  ): Promise<{ parties: StoredParty[]; gone: [account: number, party: number][] }> {
    const now = Date.now();
    const parties: StoredParty[] = [];
    const members = db.selectFrom('party_members').select(['account_id', 'party_id', 'seen_at']);
    await inChunks(connected, async (chunk) => {
      await db.updateTable('party_members').set({ seen_at: now }).where('account_id', 'in', chunk).execute();
      for (const { account_id } of await members.where('account_id', 'in', chunk).where('away', '=', 1).execute())
        parties.push(...(await partyWrites.setPartyPresence(db, account_id, false)));
    });
    const gone: [number, number][] = [];
    const isOverdue = sql<boolean>`seen_at < ${now - awayMs} and (away = 0 or seen_at < ${now - goneMs})`;
    for (const { account_id, party_id, seen_at } of await members.where(isOverdue).limit(ROWS_AT_ONCE).execute()) {
      const isGone = seen_at < now - goneMs;
      if (isGone) gone.push([account_id, party_id]);
      parties.push(
        ...(await (isGone
          ? partyWrites.leaveParty(db, account_id)
          : partyWrites.setPartyPresence(db, account_id, true))),
      );
    }
    return { parties, gone };
  },
};
