import type { Definition, FieldsOf, Game } from '../game/definition.js';
import type { Values } from '../game/field.js';
import type { AccountInfo, GameInfo, WorldInfo } from '../wire/lobby-messages.js';
import type { SeatOf } from './seat.js';

export type SessionStatus = 'connected' | 'reconnecting' | 'closed';

/** How the connection is doing. */
export interface Stats {
  /** The way that play takes now. */
  readonly link: 'websocket' | 'udp' | 'webrtc';
  readonly roundTripMs: number;
  /** The share of this client's recent packets that were lost. A WebSocket hides its losses, and shows 0. */
  readonly loss: number;
  /** Of messages on the present connection, without what the wire adds or repeats. */
  readonly bytesSent: number;
  readonly bytesReceived: number;
}

/** A game that the client has no schema for: any table, input or event may be named. */
export interface AnyGame extends Definition {
  readonly globals: NonNullable<Definition['globals']>;
  readonly tables: NonNullable<Definition['tables']>;
  readonly inputs: NonNullable<Definition['inputs']>;
  readonly controls: NonNullable<Definition['controls']>;
  readonly events: NonNullable<Definition['events']>;
  readonly options: NonNullable<Definition['options']>;
  readonly level: NonNullable<Definition['level']>;
}

type Options<D extends Definition> = Partial<Values<FieldsOf<D, 'options'>>>;

/** A client's standing with one server. It reconnects by itself. Commands fail with a `TickwellError`. */
export interface Session {
  readonly status: SessionStatus;
  /** Absent until the session signs in, or enters a world as a guest. */
  readonly account: AccountInfo | undefined;
  /** Pass this to `connect` to be the same account or guest again. In a browser, that happens by itself. */
  readonly token: string | undefined;
  readonly stats: Stats;
  signIn(name: string, password: string): Promise<AccountInfo>;
  /** Makes an account and signs in. A guest becomes that account, and keeps their scores and saved data. */
  register(name: string, password: string): Promise<AccountInfo>;
  games(): Promise<GameInfo[]>;
  worlds(): Promise<WorldInfo[]>;
  /** Starts a world that lives until it is killed or its game ends it. Guests may not. */
  run<D extends Definition = AnyGame>(game: Game<D> | string, options?: Options<D>): Promise<WorldInfo>;
  kill(world: number): Promise<void>;
  /** Takes a seat in a world, leaving any earlier one. `game` gives the seat its types, and `request` goes to `admit`. */
  join<D extends Definition = AnyGame>(
    world: number,
    wishes?: { game?: Game<D>; spectate?: boolean; request?: unknown },
  ): Promise<SeatOf<D>>;
  /** Joins a world of the game that has these options, or starts one. */
  play<D extends Definition = AnyGame>(
    game: Game<D> | string,
    wishes?: { options?: Options<D>; request?: unknown },
  ): Promise<SeatOf<D>>;
  /** Returns a function that removes the listener. */
  onStatus(listener: (status: SessionStatus) => void): () => void;
  /** Leaves any world and disconnects. */
  close(): void;
}
