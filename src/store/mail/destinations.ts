import { runOnRows } from '../queries/bulk.js';
import type { Database, LetterKind } from '../tables.js';
import { type Addressee, addresseeOrNew, findAddressees, type Making, type WorldAddress } from './addresses.js';

/** How many letters may wait for one world. Past this, mail and requests for seats go back. */
export const MAX_BACKLOG = 10_000;
export const WORLD_ENDED = 'The world has ended';
export const SET_ASIDE = 'The world has been stopped by a fault';

const nameOf = ({ game, id, invite, key }: WorldAddress): string => `${game} ${id} ${invite} ${key}`;

/** How many letters wait for each of these worlds. */
export async function backlogsOf(db: Database, worlds: readonly number[]): Promise<Map<number, number>> {
  const text = (values: string): string => `select cast(column1 as bigint) as world,
    (select count(*) from mail where to_world = cast(column1 as bigint)) as letters from (values ${values}) as given`;
  const counts = await runOnRows<{ world: number; letters: number }>(
    db,
    text,
    worlds.map((world) => [world]),
  );
  return new Map(counts.map(({ world, letters }) => [world, letters]));
}

/** Where the letters of one commit go, with how many wait there. */
export class Destinations {
  private constructor(
    private readonly db: Database,
    private readonly found: Map<string, Addressee | undefined>,
    private readonly backlogs: Map<number, number>,
  ) {}

  /** Looks them all up at once, since a commit can hold letters for hundreds of worlds. */
  static async of(db: Database, addresses: readonly WorldAddress[]): Promise<Destinations> {
    const named = new Map(addresses.map((address) => [nameOf(address), address]));
    const worlds = await findAddressees(db, [...named.values()]);
    const found = new Map(Array.from(named.keys(), (name, i) => [name, worlds[i]]));
    return new Destinations(
      db,
      found,
      await backlogsOf(
        db,
        worlds.flatMap((world) => world?.id ?? []),
      ),
    );
  }

  /** Takes a place for a letter, and returns the id of its world, or why it cannot go there. */
  async take({ to, kind, options, maker }: Making & { to: WorldAddress; kind: LetterKind }): Promise<number | string> {
    const name = nameOf(to);
    if (!this.found.get(name) && to.id === undefined)
      this.found.set(name, await addresseeOrNew(this.db, to, { options, maker }));
    const world = this.found.get(name);
    if (world && world.game !== to.game) return `World ${world.id} is no world of ${to.game}`;
    if (!world || (world.ended_at !== null && !world.lasting)) return WORLD_ENDED;
    if (world.ended_at !== null && (kind === 'request' || kind === 'arrival')) return SET_ASIDE;
    const waiting = this.backlogs.get(world.id) ?? 0;
    const isFull = waiting >= MAX_BACKLOG && (kind === 'mail' || kind === 'request');
    this.backlogs.set(world.id, isFull ? waiting : waiting + 1);
    return isFull ? `Too many letters are waiting for the world: the limit is ${MAX_BACKLOG}` : world.id;
  }
}
