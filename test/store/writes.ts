export const NO_RESULTS = { scores: [], saves: [], rankings: [] };
export const KILLED = { cause: 'killed', reason: 'Killed' };

export const addWorld = (store, more = {}): Promise<number> =>
  store.query('addWorld', { game: 'g', kind: 'run', owner_id: null, invite: '', level: Uint8Array.of(1), ...more });

export const addGuests = (store, count: number): Promise<number[]> =>
  Promise.all(Array.from({ length: count }, async () => (await store.query('addGuest')).id));

export const member = (name: string) => ({ kind: 'member', name, name_key: name, password_hash: 'x' });

/** What `append` takes for one record. */
export function record(world: number, seq: number, kind = 'steps', { data = Uint8Array.of(seq), ...more } = {}) {
  return { world, game: 'g', epoch: 0, record: { seq, kind, bundle: 'a', data }, ...NO_RESULTS, ...more };
}

/** Each account's value and count of results, best first. */
export async function board(store, measure = 'total') {
  const { entries } = await store.query('ranks', 'g', measure, { limit: 100, offset: 0 });
  return entries.map(({ id, value, played }) => [id, value, played]);
}

export const seqsOf = async (store, world: number) =>
  (await store.query('history', world)).records.map(({ seq }) => seq);

export const pruneAll = (store, before: number, maxBytes = 2 ** 30) => inSteps(store, 'prune', before, maxBytes);

/** Runs a query that goes in steps to its end. */
export async function inSteps(store, name: string, ...args: unknown[]) {
  while ((await store.query(name, ...args)).more);
}
