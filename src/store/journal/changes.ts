import { type Place, type PostedLetter, postLetters, takeLetters, undoMail } from '../mail/letters.js';
import { keepSeats } from '../queries/kept-seats.js';
import type { Database } from '../tables.js';

/** What commits with a record beside its results: its mail, its kept seats and its level. */
export interface WorldChanges {
  readonly posted: readonly PostedLetter[];
  readonly taken: readonly { readonly letter: number; readonly refusal?: string }[];
  /** Without a note, the account's seat has gone. With `hasAllSeats`, so has any that is not among these. */
  readonly seats: readonly (readonly [account: number, note: string | undefined, data?: string])[];
  readonly hasAllSeats: boolean;
  readonly level: Uint8Array | undefined;
}

type Changing = Place & { readonly changes: WorldChanges };

/**
 * The letters of a record that are not in the store yet. After a failure the store takes no record until a snapshot,
 * which brings all their letters again. So if it has any since the one that seemed to fail, it has that one's letters.
 */
async function unposted(db: Database, { world, seq, changes: { posted } }: Changing): Promise<readonly PostedLetter[]> {
  if (posted.every(({ failedWith }) => failedWith === undefined)) return posted;
  const stored = db.selectFrom('journal').select('seq').where('world_id', '=', world).where('seq', '<', seq);
  const { seq: last = 0 } = (await stored.orderBy('seq', 'desc').limit(1).executeTakeFirst()) ?? {};
  return posted.filter(({ failedWith = Infinity }) => failedWith > last);
}

export async function storeChanges(db: Database, all: readonly Changing[]): Promise<void> {
  const posted = [];
  for (const each of all) {
    const { world, seq, changes } = each;
    const { seats, hasAllSeats, level } = changes;
    for (const letter of await unposted(db, each)) posted.push({ world, seq, letter });
    if (seats.length || hasAllSeats) await keepSeats(db, world, seats, hasAllSeats);
    if (level) await db.insertInto('levels').values({ world_id: world, seq, level }).execute();
  }
  await takeLetters(
    db,
    all.flatMap(({ world, seq, changes }) => changes.taken.map((taken) => ({ ...taken, world, seq }))),
  );
  await postLetters(db, posted);
}

/** Takes back what came with a world's records after `seq`. Its next snapshot brings all its kept seats. */
export async function undoChanges(db: Database, place: Place): Promise<void> {
  await undoMail(db, place);
  await db.deleteFrom('levels').where('world_id', '=', place.world).where('seq', '>', place.seq).execute();
}
