import { isIP } from 'node:net';
import { availableParallelism } from 'node:os';
import { z } from 'zod';
import { parseOr } from '../gateway/plain-errors.js';

const whole = (min: number, max: number) => {
  const error = `must be a whole number from ${min} to ${max}`;
  return z.int({ error }).min(min, { error }).max(max, { error });
};
const text = z.string().min(1, { error: 'must not be empty' });

const schema = z.strictObject({
  /** The address to listen on. */
  host: text.default('127.0.0.1'),
  /** The port of the text protocol, on TCP and UDP. 0 takes any free port. */
  port: whole(0, 65_535).default(9999),
  httpPort: whole(0, 65_535).default(8080),
  /** The data folder. */
  data: text.default('data'),
  /** Built-in ids, and paths of files and folders. Without it, all the built-in games. */
  games: z.array(text).optional(),
  /** The game of practice worlds. */
  practice: text.optional(),
  /** Adds three accounts with known passwords, and turns `openKill` on. */
  demo: z.boolean().default(false),
  /** Lets all who may run a game kill any of its worlds. */
  openKill: z.boolean().default(false),
  /** Accepts JWTs that are signed with this secret, with a public key in this file, or with a key at this URL. */
  jwtSecret: z.string().min(32, { error: 'must have at least 32 characters' }).optional(),
  jwtKey: text.optional(),
  jwtJwksUrl: z.url({ protocol: /^https?$/, error: 'must be an http or https URL' }).optional(),
  /** The `iss` and `aud` that a JWT must have. */
  jwtIssuer: text.optional(),
  jwtAudience: text.optional(),
  /** How long a guest who does not come back is kept. */
  guestDays: whole(1, 36_500).default(30),
  /** Whether a session id alone may bind a UDP address. */
  bareIds: z.boolean().default(true),
  /** Whether browsers are offered a WebRTC data channel. */
  webrtc: z.boolean().default(true),
  /** The one UDP port of all data channels. Without it, the same number as `httpPort`. */
  webrtcPort: whole(1, 65_535).optional(),
  /** The IP address at which clients reach the UDP ports, for a server behind NAT or a proxy. */
  publicAddress: z.string().refine(isIP, { error: 'must be an IP address' }).optional(),
  /** Simulates a bad network: milliseconds added to each round trip, and the share of packets lost each way. */
  lag: whole(0, 10_000).default(0),
  loss: z.number().min(0).max(1, { error: 'must be at most 100%' }).default(0),
  /** How many host processes take new worlds. */
  hosts: whole(1, 256).default(Math.max(1, Math.min(8, availableParallelism() - 1))),
  /** The most memory that one host process may hold. */
  hostMemoryMb: whole(128, 1_048_576).default(1024),
  /** How long one step of a world may take before the world is ended. */
  stuckMs: whole(100, 3_600_000).default(2000),
  /** How long play that recovery no longer needs is kept for replays. */
  retainMinutes: whole(0, 52_560_000).default(1440),
  /** Above this size of the database, the oldest such play goes sooner. */
  retainMb: whole(1, 1_073_741_824).default(1024),
});

export type Settings = z.output<typeof schema>;

/** Something about the way that the server was started, which its operator can put right. */
export class StartError extends Error {}

/** `nameOf` says what the user calls a setting. */
export function checkSettings(given: unknown, nameOf: (key: string) => string = (key) => key): Settings {
  const settings = parseOr(
    schema,
    given,
    (where, fault) => new StartError(`${where ? nameOf(where.split('.')[0]) : 'The settings'} ${fault}`),
  );
  const { port, webrtc } = settings;
  // `port` takes its number on both TCP and UDP.
  for (const other of webrtc ? (['httpPort', 'webrtcPort'] as const) : (['httpPort'] as const)) {
    if (port && port === settings[other])
      throw new StartError(`${nameOf('port')} and ${nameOf(other)} cannot both be ${port}. Change one of them`);
  }
  return settings;
}

export const DEFAULTS: Settings = checkSettings({});
