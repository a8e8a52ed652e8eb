import { sql } from 'kysely';

/** A world that has not ended for good. A lasting one with an `ended_at` is only set aside. */
export const IS_ALIVE = sql<boolean>`(ended_at is null or lasting = 1)`;
