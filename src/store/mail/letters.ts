import { sql } from 'kysely';
import { newsOf } from '../news.js';
import { inChunks, ROWS_AT_ONCE, runOnRows } from '../queries/bulk.js';
import type { Database, LetterKind } from '../tables.js';
import type { Making, WorldAddress } from './addresses.js';
import { backlogsOf, Destinations, SET_ASIDE, WORLD_ENDED } from './destinations.js';

// A letter enters `mail` in the commit of the record that posted it, and leaves in the commit of the one that took it.

export interface PostedLetter extends Making {
  readonly kind: LetterKind;
  readonly to: WorldAddress;
  readonly data: Uint8Array;
  /** The accounts that travel with it. */
  readonly accounts?: readonly number[];
  /** The first record that it was sent with, if the store failed that. */
  readonly failedWith?: number;
}

/** The journal record that something commits with. */
export interface Place {
  readonly world: number;
  readonly seq: number;
}

export interface StoredLetter {
  readonly id: number;
  readonly to_world: number;
  readonly from_world: number | null;
  readonly from_seq: number | null;
  readonly kind: LetterKind;
  readonly reason: string | null;
  readonly data: Uint8Array;
}

export type WaitingLetter = Pick<StoredLetter, 'id' | 'kind' | 'reason' | 'data'>;

type NewLetter = Omit<StoredLetter, 'id'>;

async function insert(db: Database, letters: readonly NewLetter[], returning = ''): Promise<{ id: number }[]> {
  for (const { to_world } of letters) newsOf(db).mail.add(to_world);
  return runOnRows(
    db,
    (values) => `insert into mail (to_world, from_world, from_seq, kind, reason, data) values ${values} ${returning}`,
    letters.map((each) => [each.to_world, each.from_world, each.from_seq, each.kind, each.reason, each.data]),
  );
}

/** For the store's own letters. */
export async function addLetters(
  db: Database,
  letters: readonly Pick<NewLetter, 'to_world' | 'kind' | 'data'>[],
): Promise<void> {
  await insert(
    db,
    letters.map((letter) => ({ ...letter, from_world: null, from_seq: null, reason: null })),
  );
}

const returnOf = ({ kind, data }: Pick<NewLetter, 'kind' | 'data'>, sender: number, reason: string): NewLetter => ({
  to_world: sender,
  from_world: null,
  from_seq: null,
  kind,
  reason,
  data,
});

/** Sends letters back that have been taken out of `mail`. Players who are sent back are looked for where they came from. */
export async function sendBack(db: Database, letters: readonly (StoredLetter & { why: string })[]): Promise<void> {
  const returns: NewLetter[] = [];
  for (const letter of letters.toSorted((a, b) => a.id - b.id)) {
    if (letter.from_world === null || letter.kind === 'acceptance') continue;
    returns.push(returnOf(letter, letter.from_world, letter.why));
    if (letter.kind !== 'arrival') continue;
    await insert(db, returns.splice(0, returns.length - 1));
    const [{ id }] = await insert(db, returns.splice(0), 'returning id');
    const moved = { to_world: letter.from_world, letter_id: id };
    await db.updateTable('transfers').set(moved).where('letter_id', '=', letter.id).execute();
  }
  await insert(db, returns);
}

async function noteTransfers(
  db: Database,
  from: number,
  arrival: NewLetter,
  accounts: readonly number[],
): Promise<void> {
  const [{ id }] = await insert(db, [arrival], 'returning id');
  await sql`insert into transfers (account_id, from_invite, to_world, letter_id, created_at)
    select accounts.id, invite, cast(${arrival.to_world} as bigint), cast(${id} as bigint), cast(${Date.now()} as bigint)
    from accounts, worlds where worlds.id = ${from} and accounts.id in (${sql.join(accounts)})
    on conflict (account_id, from_invite) do update
    set to_world = excluded.to_world, letter_id = excluded.letter_id, created_at = excluded.created_at`.execute(db);
}

export async function postLetters(db: Database, posted: readonly (Place & { letter: PostedLetter })[]): Promise<void> {
  const destinations = await Destinations.of(
    db,
    posted.map(({ letter }) => letter.to),
  );
  const rows: NewLetter[] = [];
  for (const { world, seq, letter } of posted) {
    const { kind, data, accounts } = letter;
    const to = await destinations.take(letter);
    if (typeof to === 'string' && kind === 'acceptance') continue;
    const row =
      typeof to === 'string'
        ? returnOf(letter, world, to)
        : { to_world: to, from_world: world, from_seq: seq, kind, reason: null, data };
    if (accounts) {
      await insert(db, rows.splice(0));
      await noteTransfers(db, world, row, accounts);
    } else rows.push(row);
  }
  await insert(db, rows);
}

type Packed = [
  id: number,
  fromWorld: number | null,
  fromSeq: number | null,
  kind: LetterKind,
  reason: string | null,
  data: string,
];

export async function takeLetters(
  db: Database,
  taken: readonly (Place & { letter: number; refusal?: string })[],
): Promise<void> {
  const removed = await runOnRows<StoredLetter>(
    db,
    (values) =>
      `delete from mail where id in (select cast(column1 as bigint) from (values ${values}) as given) returning *`,
    taken.map(({ letter }) => [letter]),
  );
  const byId = new Map(removed.map((letter) => [letter.id, letter]));
  const refused: (StoredLetter & { why: string })[] = [];
  const kept: [world: number, seq: number, letters: Packed[]][] = [];
  for (const { world, seq, letter: id, refusal } of taken) {
    // One that is missing came with a record that was sent again, whose first commit went through after all.
    const letter = byId.get(id);
    if (letter && refusal !== undefined) refused.push({ ...letter, why: refusal });
    else if (letter) {
      if (kept.at(-1)?.[0] !== world || kept.at(-1)?.[1] !== seq) kept.push([world, seq, []]);
      const { from_world, from_seq, kind, reason, data } = letter;
      kept[kept.length - 1][2].push([id, from_world, from_seq, kind, reason, Buffer.from(data).toString('base64')]);
    }
  }
  await sendBack(db, refused);
  await runOnRows(
    db,
    (values) => `insert into taken_mail (world_id, seq, letters) values ${values}`,
    kept.map(([world, seq, letters]) => [world, seq, JSON.stringify(letters)]),
  );
}

/** A world's play after `seq` is undone: what it posted since is withdrawn, if that still waits, and what it took waits again. */
export async function undoMail(db: Database, { world, seq }: Place): Promise<void> {
  const posted = db.deleteFrom('mail').where('from_world', '=', world).where('from_seq', '>', seq);
  await posted.where('kind', 'in', ['mail', 'request']).execute();
  const taken = db.deleteFrom('taken_mail').where('world_id', '=', world).where('seq', '>', seq);
  const packed = (await taken.returning('letters').execute()).flatMap(({ letters }) => JSON.parse(letters) as Packed[]);
  const letters = packed
    .map(([id, from_world, from_seq, kind, reason, data]) => ({
      id,
      to_world: world,
      from_world,
      from_seq,
      kind,
      reason,
      data: Buffer.from(data, 'base64'),
    }))
    .filter((letter) => letter.from_world !== world || (letter.from_seq as number) <= seq);
  await inChunks(letters, (chunk) => db.insertInto('mail').values(chunk).execute());
  if (letters.length) newsOf(db).mail.add(world);
}

/** Sends back what waits for a world that has ended. One that is set aside keeps all but the transfers to it. */
export async function returnMail(db: Database, world: number): Promise<void> {
  const row = await db
    .selectFrom('worlds')
    .select(['ended_at', 'lasting', 'last_snapshot', 'end_reason'])
    .where('id', '=', world)
    .executeTakeFirst();
  if (row?.ended_at === null) return;
  let waiting = db.deleteFrom('mail').where('to_world', '=', world);
  if (row?.lasting) waiting = waiting.where('kind', 'in', ['request', 'arrival']).where('reason', 'is', null);
  const why = row?.lasting ? SET_ASIDE : row?.end_reason ? `${WORLD_ENDED}: ${row.end_reason}` : WORLD_ENDED;
  await sendBack(
    db,
    (await waiting.returningAll().execute()).map((letter) => ({ ...letter, why })),
  );
}

/** Goes from each world that has mail to the next by the index, and so reads one letter for each. */
const WORLDS_WITH_MAIL = sql`with recursive waiting (id) as (
  select min(to_world) from mail
  union all
  select (select min(to_world) from mail where to_world > waiting.id) from waiting where id is not null)`;

export const mailReads = {
  /** For each of these worlds, the oldest that wait for it. With `onlyTransfers`, just those that bring players or ask for seats. */
  async letters(
    db: Database,
    worlds: readonly number[],
    limit: number,
    onlyTransfers = false,
  ): Promise<WaitingLetter[][]> {
    const which = onlyTransfers ? "and kind in ('request', 'arrival') and reason is null" : '';
    const text = (values: string): string => `with batches (world, last) as materialized (
        select cast(column1 as bigint), (select max(id) from (
          select id from mail where to_world = cast(column1 as bigint) ${which} order by id limit ${limit}) as oldest)
        from (values ${values}) as given)
      select id, to_world, kind, reason, data from batches cross join mail
      where to_world = world and id <= last ${which} order by id`;
    const byWorld = new Map(worlds.map((world) => [world, [] as WaitingLetter[]]));
    const rows = Array.from(byWorld.keys(), (world) => [world]);
    for (const { to_world, ...letter } of await runOnRows<WaitingLetter & { to_world: number }>(db, text, rows))
      byWorld.get(to_world)?.push(letter);
    return worlds.map((world) => byWorld.get(world) as WaitingLetter[]);
  },

  /** The worlds that have mail and have not ended. */
  async worldsWithMail(db: Database): Promise<number[]> {
    const { rows } = await sql<{ id: number }>`${WORLDS_WITH_MAIL}
      select id from waiting join worlds using (id) where ended_at is null`.execute(db);
    return rows.map(({ id }) => id);
  },

  backlogs: backlogsOf,

  /**
   * An account's last transfer, or its last from the world with this invite. A later one has a higher `number`, and
   * `letter` is set while it is on its way.
   */
  lastTransfer(
    db: Database,
    account: number,
    from?: string,
  ): Promise<{ world: number; number: number; letter: number | null } | undefined> {
    return db
      .selectFrom('transfers')
      .leftJoin('mail', 'mail.id', 'letter_id')
      .select(['transfers.to_world as world', 'letter_id as number', 'mail.id as letter'])
      .where('account_id', '=', account)
      .$if(from !== undefined, (query) => query.where('from_invite', '=', from as string))
      .orderBy('letter_id', 'desc')
      .limit(1)
      .executeTakeFirst();
  },
};

export const mailWrites = {
  /**
   * Sends back the mail of worlds that ended before `before`. A killed world is marked as ended before its last records
   * come, and in a cluster a letter may commit just after its world's end.
   */
  async returnLateMail(db: Database, before: number): Promise<{ more: boolean }> {
    const { rows } = await sql<{ id: number }>`${WORLDS_WITH_MAIL}
      select waiting.id from waiting left join worlds on worlds.id = waiting.id
      where waiting.id is not null and (worlds.id is null or ended_at < ${before})`.execute(db);
    for (const { id } of rows) await returnMail(db, id);
    return { more: false };
  },

  /** Forgets the taken letters that a snapshot has made safe, and the transfers from before `before`. */
  async pruneMail(db: Database, before: number): Promise<{ more: boolean }> {
    const safe = db
      .selectFrom('taken_mail')
      .leftJoin('worlds', 'worlds.id', 'world_id')
      .select('taken_mail.id')
      .where(sql<boolean>`(worlds.id is null or seq < last_snapshot)`)
      .limit(ROWS_AT_ONCE);
    const old = db.selectFrom('transfers').select('letter_id').where('created_at', '<', before).limit(ROWS_AT_ONCE);
    const results = [
      await db.deleteFrom('taken_mail').where('id', 'in', safe).executeTakeFirst(),
      await db
        .deleteFrom('transfers')
        .where('created_at', '<', before)
        .where('letter_id', 'in', old)
        .executeTakeFirst(),
    ];
    return { more: results.some(({ numDeletedRows }) => numDeletedRows >= ROWS_AT_ONCE) };
  },
};
