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

/** The condition that finds an address's world, and the values of its columns from the second on. */
function lookupOf({ game, id, key, invite }: WorldAddress): [where: string, ...values: unknown[]] {
  if (id !== undefined) return ['id = cast(column2 as bigint)', id];
  return key !== undefined
    ? [`game = column2 and key = column3 and ${HAS_KEY}`, game, key]
    : ['invite = column2', invite];
}

/** The world at each address, in one statement for each kind of address. */
export async function findAddressees(
  db: Database,
  addresses: readonly WorldAddress[],
): Promise<(Addressee | undefined)[]> {
  const found: (Addressee | undefined)[] = addresses.map(() => undefined);
  const lookups = new Map<string, unknown[][]>();
  for (const [place, address] of addresses.entries()) {
    const [where, ...values] = lookupOf(address);
    if (!lookups.get(where)?.push([place, ...values])) lookups.set(where, [[place, ...values]]);
  }
  for (const [where, rows] of lookups) {
    const text = (values: string): string => `select cast(column1 as bigint) as place, id, game, ended_at, lasting
      from (values ${values}) as given join worlds on ${where}`;
    for (const world of await runOnRows<Addressee & { place: number }>(db, text, rows)) found[world.place] = world;
  }
  return found;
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
    const [found] = await findAddressees(db, [to]);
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
