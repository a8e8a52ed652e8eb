import { MAX_ROWS } from '../../game/tables/table-set.js';
import { MAX_MESSAGE_BYTES } from '../../wire/messages/input.js';

/** How long each period is, and how much of a rate's time may be used up at once. */
export const PERIODS = {
  second: { words: 'a second', ms: 1000, savedMs: 10_000 },
  minute: { words: 'a minute', ms: 60_000, savedMs: 60_000 },
  hour: { words: 'an hour', ms: 3_600_000, savedMs: 3_600_000 },
} as const;

export interface Limit {
  /** What is counted. It follows "Too many" in a refusal, and "maximum" in the help. */
  readonly of: string;
  readonly byDefault: number;
  readonly per?: keyof typeof PERIODS;
  /** What it may be set to. Without a range, 0 turns it off. */
  readonly range?: readonly [number, number];
}

/** The limits that an operator sets. Those on an address leave room for a school of 500 behind it. */
export const LIMITS = {
  maxLineBytes: { of: 'bytes in a line', byDefault: 4096, range: [64, 2 ** 20] },
  maxDatagramBytes: { of: 'bytes in a datagram', byDefault: 1024, range: [64, 65_507] },
  maxMessageBytes: { of: 'bytes in a message', byDefault: MAX_MESSAGE_BYTES, range: [1024, 2 ** 20] },
  maxUnreadBytes: { of: 'bytes that the client has not read', byDefault: 2 ** 20, range: [1024, 2 ** 25] },
  commandsPerSecond: { of: 'commands on one connection', byDefault: 500, per: 'second' },
  inputsPerSecond: { of: 'inputs on one connection', byDefault: 500, per: 'second' },
  bytesPerSecond: { of: 'bytes on one connection', byDefault: 2 ** 19, per: 'second' },
  halfOpenSeconds: { of: 'seconds for a hello, a request or an unread reply', byDefault: 30, range: [1, 3600] },
  idleSeconds: { of: 'seconds of silence outside a world', byDefault: 1800, range: [1, 2_592_000] },

  addressConnections: { of: 'connections from one address', byDefault: 2000 },
  addressCommandsPerSecond: { of: 'commands and requests from one address', byDefault: 1000, per: 'second' },
  addressInputsPerSecond: { of: 'inputs from one address', byDefault: 30_000, per: 'second' },
  addressOffersPerSecond: { of: 'WebRTC offers from one address', byDefault: 10, per: 'second' },
  addressReplaysPerSecond: { of: 'requests for replays from one address', byDefault: 10, per: 'second' },
  addressJoinsPerMinute: { of: 'joins from one address', byDefault: 2000, per: 'minute' },
  addressSignInsPerMinute: { of: 'sign-ins from one address', byDefault: 500, per: 'minute' },
  addressWorldsPerHour: { of: 'worlds run or made private from one address', byDefault: 1000, per: 'hour' },
  addressRegistrationsPerHour: { of: 'registrations from one address', byDefault: 500, per: 'hour' },
  addressGuestsPerHour: { of: 'new guests from one address', byDefault: 2000, per: 'hour' },

  accountFailuresPerMinute: { of: 'wrong passwords for one account', byDefault: 10, per: 'minute' },
  accountWorlds: { of: 'worlds of one account', byDefault: 100 },

  accountLastingWorlds: { of: 'lasting or keyed worlds made by one account', byDefault: 1000 },
  guestLastingWorlds: { of: 'lasting or keyed worlds made by one guest', byDefault: 20 },
  maxConnections: { of: 'connections to the server', byDefault: 20_000 },
  maxOwnedWorlds: { of: 'worlds of all accounts', byDefault: 10_000 },
  maxGuestLastingWorlds: { of: 'lasting or keyed worlds made by all guests in 30 days', byDefault: 10_000 },
  maxWaitingPasswords: { of: 'passwords that wait to be checked', byDefault: 512, range: [1, 10_000] },
  maxRows: { of: 'rows in one world', byDefault: MAX_ROWS, range: [1, MAX_ROWS] },
} as const satisfies Record<string, Limit>;

export type LimitName = keyof typeof LIMITS;
export type RateName = { [Name in LimitName]: (typeof LIMITS)[Name] extends { per: string } ? Name : never }[LimitName];
export type AddressRate = Extract<RateName, `address${string}`>;

export const LIMIT_NAMES = Object.keys(LIMITS) as LimitName[];
