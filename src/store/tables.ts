import type { Generated, Kysely } from 'kysely';

export type AccountKind = 'guest' | 'member' | 'demo';
export type Role = 'player' | 'admin';
/** A world made by `run` lives until it is killed or ends. One made by `play` also ends when it is empty. */
export type WorldKind = 'run' | 'play';

/** Times are milliseconds since 1970. */
interface Tables {
  accounts: {
    id: Generated<number>;
    kind: AccountKind;
    role: Role;
    /** Absent for guests, as are the next two. */
    name: string | null;
    /** The name with case and Unicode form folded away. */
    name_key: string | null;
    password_hash: string | null;
    created_at: number;
  };
  tokens: { hash: string; account_id: number; created_at: number };
  bundles: { hash: string; code: string };
  worlds: {
    id: Generated<number>;
    game: string;
    kind: WorldKind;
    owner_id: number | null;
    level: Uint8Array;
    epoch: number;
    /** The `seq` of the newest snapshot, or 0. */
    last_snapshot: number;
    created_at: number;
    ended_at: number | null;
    end_cause: string | null;
    end_reason: string | null;
  };
  journal: {
    world_id: number;
    seq: number;
    kind: 'snapshot' | 'checkpoint' | 'steps';
    bundle: string;
    data: Uint8Array;
    checksum: number;
  };
  /** A queue of what recovery no longer needs: a world's records below `before_seq` or, without one, the whole world. */
  expendable: { id: Generated<number>; world_id: number; before_seq: number | null; since: number };
  scores: { game: string; account_id: number; points: number; world_id: number; seq: number; created_at: number };
  saved: { game: string; account_id: number; data: Uint8Array };
}

export type Database = Kysely<Tables>;
