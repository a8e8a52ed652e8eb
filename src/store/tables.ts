import { type Generated, type Kysely, PostgresAdapter } from 'kysely';

/** An `external` account signs in with a JWT. */
export type AccountKind = 'guest' | 'member' | 'demo' | 'external';
export type Role = 'player' | 'admin';
/** A world made by `run` lives until it is killed or ends. The others also end when they are empty, unless their game is lasting. */
export type WorldKind = 'run' | 'play' | 'private';

/** `leave` is the store's own, and frees the kept seat of a deleted account. */
export type LetterKind = 'mail' | 'request' | 'acceptance' | 'arrival' | 'leave';
export type Measure = 'highest' | 'lowest' | 'total' | 'rating';

interface BoardPoint {
  id: Generated<number>;
  game: string;
  measure: Measure;
  place: number;
  account_id: number;
}

/** Times are milliseconds since 1970. */
export interface Tables {
  accounts: {
    id: Generated<number>;
    kind: AccountKind;
    role: Role;
    /** Absent for a guest who has chosen none. */
    name: string | null;
    /** The name with case and Unicode form folded away. Guests have none, so theirs need not be unique. */
    name_key: string | null;
    password_hash: string | null;
    /** The issuer and subject of an external account's JWTs. */
    subject: string | null;
    created_at: number;
    /** Kept up only for guests. */
    seen_at: number;
  };
  /** `guest_hash` names the token that a guest had when they became a member and got this one. */
  tokens: {
    hash: string;
    account_id: number;
    created_at: number;
    expires_at: number | null;
    guest_hash: string | null;
  };
  mutes: { account_id: number; muted_id: number };
  /** Who waits in the queue, or lately did. `line` names the game and its options. */
  queue_places: { account_id: number; line: string; since: number; seen_at: number };
  bans: {
    /** `account 7`, or an address or a range. */
    target: string;
    account_id: number | null;
    reason: string;
    banned_by: string;
    created_at: number;
    ends_at: number | null;
  };
  /** In a cluster, `served_at` is when a node last loaded the bundle as its game's code. */
  bundles: { hash: string; code: string; served_at: Generated<number> };
  /** The nodes of a cluster. `status` is JSON. */
  nodes: { id: Generated<number>; status: string; expires_at: number };
  worlds: {
    id: Generated<number>;
    game: string;
    kind: WorldKind;
    owner_id: number | null;
    invite: string;
    level: Uint8Array;
    epoch: number;
    /** The `seq` of the newest snapshot, or 0. */
    last_snapshot: number;
    created_at: number;
    ended_at: number | null;
    end_cause: string | null;
    end_reason: string | null;
    /** In a cluster: the node that has the world or is offered it, and how many times a node has taken it. */
    node_id: number | null;
    fence: Generated<number>;
    /** JSON: whether the world is paused, and what code it may go back to. */
    condition: string | null;
    /** 1 if `player_names` has the world's names. One that is older than that table has them only in its journal. */
    names_listed: Generated<number>;
    key: string | null;
    /** Set for a world that was made as a row, and is started when it first wakes. */
    options: Uint8Array | null;
    /** The account against whose limit it counts, and 1 if that is a guest. */
    maker_id: number | null;
    by_guest: Generated<number>;
    /** 1 once it has run as a lasting world. If a fault ends it, this stays, and so do its key, its mail and its seats. */
    lasting: Generated<number>;
    asleep: Generated<number>;
    /** While it sleeps: its next timer of the calendar, what lists say of it as JSON, and 1 if quick play may choose it. */
    wake_at: number | null;
    summary: string | null;
    vacant: Generated<number>;
  };
  /** The level of a world's snapshots from `seq` on. Before the first of these, it is the one in `worlds`. */
  levels: { world_id: number; seq: number; level: Uint8Array };
  /** Letters that wait, in the order of their ids. One with a `reason` has come back, and goes back no further. */
  mail: {
    id: Generated<number>;
    to_world: number;
    from_world: number | null;
    from_seq: number | null;
    kind: LetterKind;
    reason: string | null;
    data: Uint8Array;
  };
  /** As JSON, the letters that a record took, until a snapshot follows: a recovery which undoes play offers them again. */
  taken_mail: { id: Generated<number>; world_id: number; seq: number; letters: string };
  /** Where an account last went from a world. It has arrived once that letter has left `mail`. */
  transfers: { account_id: number; from_invite: string; to_world: number; letter_id: number; created_at: number };
  kept_seats: { account_id: number; world_id: number; note: string; note_data: string | null; changed_at: number };
  /** `revision` rises with each change. `world` is JSON, and says where the leader last took the party. */
  parties: { id: Generated<number>; code: string; revision: Generated<number>; world: string | null };
  /** The member with the lowest `place` leads. */
  party_members: { account_id: number; party_id: number; place: number; away: Generated<number>; seen_at: number };
  /** The names under which accounts have played in a world, each with the first record that had it. */
  player_names: { world_id: number; account_id: number; name: string; seq: number };
  /** The places at which a world's game has failed. `steps` can stand in for the record `seq`, and ends in the failure. */
  failures: {
    id: Generated<number>;
    world_id: number;
    key: string;
    rule: string;
    outcome: 'undone' | 'skipped' | 'paused' | 'ended';
    message: string;
    stack: string;
    count: number;
    first_at: number;
    last_at: number;
    seq: number | null;
    steps: Uint8Array | null;
  };
  /** A row with `entries` is a pack of the records from `seq` on, and its `checksum` is their count. */
  journal: {
    world_id: number;
    seq: number;
    kind: 'snapshot' | 'checkpoint' | 'steps';
    bundle: string;
    data: Uint8Array;
    checksum: number;
    entries: Uint8Array | null;
  };
  /** The small records of the last seconds, a row for each commit and bundle. `checksum` is that of `entries`. */
  journal_log: {
    id: Generated<number>;
    logged_at: number;
    bundle: string;
    checksum: number;
    entries: Uint8Array;
    data: Uint8Array;
  };
  /** A queue of what recovery no longer needs: a world's records below `before_seq` or, without one, the whole world. */
  expendable: { id: Generated<number>; world_id: number; before_seq: number | null; since: number };
  scores: { game: string; account_id: number; points: number; world_id: number; seq: number; created_at: number };
  /** What each account's `scores` come to. */
  standings: { game: string; account_id: number; highest: number; lowest: number; total: number; played: number };
  ratings: { game: string; account_id: number; rating: number; played: number };
  /** `size` accounts lie from this point of a leaderboard to the next band's, apart from the `rank_changes` there. */
  rank_bands: BoardPoint & { size: number };
  /** An account has come to this point of a leaderboard (1) or left it (-1). Triggers write these. */
  rank_changes: BoardPoint & { change: number };
  /** The ratings of lately deleted accounts, for the results of the games that they were in. */
  last_ratings: { game: string; account_id: number; rating: number; deleted_at: number };
  /** Kept as long as their world, so that a recovery which undoes play can take them back. */
  rating_changes: { game: string; account_id: number; change: number; world_id: number; seq: number };
  saved: { game: string; account_id: number; data: Uint8Array };
  /** In a cluster, the world that last got an account's saved data, and how many times one has. */
  saved_holders: { account_id: number; game: string; world_id: number; turn: number };
  /** What a running world's recent saves replaced, if anything, so that a recovery which undoes play can put it back. */
  replaced_saves: { game: string; account_id: number; world_id: number; seq: number; data: Uint8Array | null };
  /** The connections that may write to PostgreSQL, and the number of each one's last commit. Empty on SQLite. */
  writers: { id: string; kind: 'lone' | 'shared' | 'command'; commits: number };
}

export type Database = Kysely<Tables>;

export const isPostgres = (db: Database): boolean => db.getExecutor().adapter instanceof PostgresAdapter;
