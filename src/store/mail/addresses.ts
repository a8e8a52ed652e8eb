import { randomBytes } from 'node:crypto';
import { sql } from 'kysely';
import { runOnRows } from '../queries/bulk.js';
import type { Database } from '../tables.js';

const INVITE_BYTES = 12;
/** A CBOR map with no entries. */
const NO_OPTIONS = Uint8Array.of(0xa0);

export const newInvite = (): string => randomBytes(INVITE_BYTES).toString('hex');

/** Written out, not bound, so that the index of keys is used. */
const HAS_KEY = 'key is not null and (ended_at is null or lasting = 1)';

/** A world by one of its id, its key and its invite. */
export interface WorldAddress {
  readonly game: string;
  readonly id?: number;
  readonly key?: string;
  readonly invite?: string;
}

/** What a world is made with, if its key or invite names none yet. */
export interface Making {
  readonly options?: Uint8Array;
  readonly maker?: number;
}

export interface Addressee {
  readonly id: number;
  readonly game: string;
  readonly ended_at: number | null;
  readonly lasting: number;
}

export async function findAddressee(
  db: Database,
  { game, id, key, invite }: WorldAddress,
): Promise<Addressee | undefined> {
  const [where, values] =
    id !== undefined
      ? ['id = cast(column1 as bigint)', [id]]
      : key !== undefined
        ? [`game = column1 and key = column2 and ${HAS_KEY}`, [game, key]]
        : ['invite = column1', [invite]];
  const text = (given: string): string =>
    `select id, game, ended_at, lasting from (values ${given}) as given join worlds on ${where}`;
  return (await runOnRows<Addressee>(db, text, [values])).at(0);
}

/** The columns that count a world against its maker's limit. */
export const madeBy = (maker: number | undefined) =>
  maker === undefined || maker < 1
    ? {}
    : {
        maker_id: maker,
        by_guest: sql<number>`(select count(*) from accounts where id = ${maker} and kind = 'guest')`,
      };

/**
 * The world at an address. One that does not exist is made as a row that sleeps, and starts when it first wakes. The
 * index of keys lets only one be made, however many ask at once.
 */
export async function addresseeOrNew(
  db: Database,
  to: WorldAddress,
  { options = NO_OPTIONS, maker }: Making,
): Promise<Addressee | undefined> {
  for (;;) {
    const found = await findAddressee(db, to);
    if (found || to.id !== undefined) return found;
    const { game, key, invite = newInvite() } = to;
    const blank = { level: new Uint8Array(), epoch: 0, last_snapshot: 0, names_listed: 1, created_at: Date.now() };
    await db
      .insertInto('worlds')
      .values({ ...blank, game, key, invite, kind: 'private', options, asleep: 1, ...madeBy(maker) })
      .onConflict((conflict) => conflict.doNothing())
      .execute();
  }
}
