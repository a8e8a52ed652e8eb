import { isIP } from 'node:net';
import { availableParallelism } from 'node:os';
import { resolve } from 'node:path';
import { z } from 'zod';
import { rangeOf } from '../../base/address-range.js';
import { parseOr } from '../../base/zod-errors.js';
import { nearest } from '../../game/checks/mistakes.js';
import { ANY_ORIGIN, isOrigin } from '../../gateway/http/origins.js';
import { DEFAULT_SLEEP_SECONDS } from '../../lobby/lasting/sleep.js';
import { faultOfUrl } from '../../store/postgres/url.js';
import { DEFAULT_PAUSE_SECONDS } from '../../supervisor/conditions.js';
import { gameWithin } from '../bundling/find-games.js';
import { CLUSTER, clusterClash } from './cluster.js';
import {
  type NameOf,
  off,
  on,
  type Setting,
  type SettingGroup,
  text,
  underHeading,
  type ValuesOf,
  whole,
} from './define.js';
import { LIMIT_SETTINGS } from './limits.js';

export const GAMES_HELP = 'comma-separated paths of games and ids of built-in games';

/** With a % sign, or from 1 up, the number is a percentage. */
function share(text: string): number | string {
  const [, number, percent] = /^(\d*\.?\d+)\s*(%?)$/.exec(text) ?? [];
  if (!number) return text;
  return percent || Number(number) >= 1 ? Number(number) / 100 : Number(number);
}

/** A URL puts an IPv6 address in brackets, and so people do. */
const address = text.overwrite((host) => host.replace(/^\[(.+)\]$/, '$1'));

const GAMES = {
  games: { takes: '<list>', help: GAMES_HELP, schema: z.array(text).optional(), within: gameWithin, common: true },
} satisfies SettingGroup;

/** Where the server keeps things. Every command that looks for a server or its data takes these. */
export const STORAGE = {
  data: {
    takes: '<dir>',
    help: "the server's data folder",
    schema: text.default('data'),
    within: resolve,
    common: true,
  },
  database: {
    takes: '<url>',
    help: "the URL of the server's PostgreSQL database, used in place of SQLite",
    schema: z
      .string()
      .refine((url) => !faultOfUrl(url), { error: ({ input }) => faultOfUrl(String(input)) })
      .optional(),
    secret: true,
    common: true,
  },
} satisfies SettingGroup;

const NETWORK = {
  host: {
    takes: '<address>',
    help: 'the address to listen on; :: means all IPv4 and IPv6 addresses',
    schema: address.default('127.0.0.1'),
    common: true,
  },
  httpPort: {
    takes: '<port>',
    help: 'the port for pages, WebSocket and the API',
    schema: whole(0, 65_535).default(8080),
    common: true,
  },
  httpHost: {
    takes: '<address>',
    help: 'a separate address for the HTTP port (default: as --host)',
    schema: address.optional(),
  },
  port: {
    takes: '<port>',
    help: 'the TCP and UDP port for the text protocol and native clients',
    schema: whole(0, 65_535).default(9999),
    common: true,
  },
  publicAddress: {
    takes: '<ip>',
    help: 'the public IP address of the UDP ports, for a server behind NAT',
    schema: z.string().refine(isIP, { error: 'must be an IP address' }).optional(),
    common: true,
  },
  webrtc: { help: 'turn WebRTC off, so that browsers use only WebSocket', schema: on, common: true },
  webrtcPort: {
    takes: '<port>',
    help: 'the UDP port for WebRTC (default: as --http-port)',
    schema: whole(1, 65_535).optional(),
  },
} satisfies SettingGroup;

const TLS_AND_PROXIES = {
  tlsCert: {
    takes: '<file>',
    help: 'a PEM certificate chain, which turns on TLS for HTTP and the text protocol',
    schema: text.optional(),
    within: resolve,
    common: true,
  },
  tlsKey: {
    takes: '<file>',
    help: 'the PEM private key for --tls-cert',
    schema: text.optional(),
    within: resolve,
    common: true,
  },
  tlsHttp: { help: 'use TLS only for the text protocol, because a proxy terminates TLS for HTTP', schema: on },
  trustedProxies: {
    takes: '<list>',
    help: 'addresses and ranges of proxies whose X-Forwarded-For header is trusted',
    schema: z
      .array(z.string().refine(rangeOf, { error: 'must each be an IP address, or a range such as 10.0.0.0/8' }))
      .default([]),
    common: true,
  },
  origins: {
    takes: '<list>',
    help: 'other origins whose pages may connect',
    schema: z
      .array(
        z.string().refine((origin) => origin === ANY_ORIGIN || isOrigin(origin), {
          error: 'must each be like https://example.com, with no path or final slash, or be *',
        }),
      )
      .default([ANY_ORIGIN]),
    common: true,
  },
} satisfies SettingGroup;

const someTexts = z.array(text).min(1, { error: 'must name at least one' });

const ACCOUNTS = {
  jwtJwksUrl: {
    takes: '<url>',
    help: 'accept JWTs signed by a key at this URL',
    schema: z.url({ protocol: /^https?$/, error: 'must be an http or https URL' }).optional(),
    common: true,
  },
  jwtKey: {
    takes: '<file>',
    help: 'accept JWTs signed by the PEM public key or JWKS in this file',
    schema: text.optional(),
    within: resolve,
  },
  jwtSecret: {
    takes: '<secret>',
    help: 'accept JWTs signed with this secret',
    schema: z.string().min(32, { error: 'must have at least 32 characters' }).optional(),
    secret: true,
  },
  jwtIssuer: { takes: '<iss>', help: 'the issuer that a JWT must have', schema: text.optional(), common: true },
  jwtAudience: { takes: '<aud>', help: 'the audience that a JWT must have', schema: text.optional(), common: true },
  jwtAuthorizedParties: {
    takes: '<list>',
    help: "the allowed values of a JWT's azp claim, for tokens with no audience, such as Clerk's",
    schema: someTexts.optional(),
  },
  jwtNameClaims: {
    takes: '<list>',
    help: "the claims to take a new account's name from (default: preferred_username,name)",
    schema: someTexts.optional(),
  },
  renaming: { help: 'stop users of a sign-in service from changing their names', schema: on },
  guestDays: {
    takes: '<days>',
    help: 'delete a guest after this many days without a visit',
    schema: whole(1, 36_500).default(30),
  },
} satisfies SettingGroup;

const MONITORING = {
  logLevel: {
    takes: '<level>',
    help: 'the lowest level to log: info, warn or error',
    schema: z.enum(['info', 'warn', 'error']).default('info'),
    common: true,
  },
  logFormat: {
    takes: '<format>',
    help: 'text, json, or auto, which is text on a terminal and JSON elsewhere',
    schema: z.enum(['auto', 'text', 'json']).default('auto'),
    common: true,
  },
  metricsToken: {
    takes: '<secret>',
    help: 'the bearer token that lets other machines read /metrics',
    schema: z
      .string()
      .regex(/^[!-~]{16,}$/, { error: 'must have at least 16 ASCII characters, and no space' })
      .optional(),
    secret: true,
  },
} satisfies SettingGroup;

const TESTING = {
  lag: { takes: '<ms>', help: 'add this much round-trip time', schema: whole(0, 10_000).default(0), common: true },
  loss: {
    takes: '<p>',
    help: 'drop this share of packets in each direction: 10%, 10 or 0.1',
    schema: z
      .number({ error: 'must be a share, such as 10% or 0.1' })
      .min(0)
      .max(1, { error: 'must be at most 100%' })
      .default(0),
    fromText: share,
    common: true,
  },
  demo: {
    help: 'add three demo accounts with public passwords, and let any registered account kill worlds',
    schema: off,
    common: true,
  },
  openKill: { help: 'let any registered account kill any world, except lasting worlds', schema: off },
} satisfies SettingGroup;

const WORLDS = {
  pauseSeconds: {
    takes: '<seconds>',
    help: 'how long a world that an error has paused waits to be resumed, before it ends',
    schema: whole(1, 31_536_000).default(DEFAULT_PAUSE_SECONDS),
  },
  sleepSeconds: {
    takes: '<seconds>',
    help: 'how long a lasting world stays awake with nobody connected and no mail',
    schema: whole(1, 86_400).default(DEFAULT_SLEEP_SECONDS),
  },
  retainMinutes: {
    takes: '<minutes>',
    help: 'how long past play is kept for replays',
    schema: whole(0, 52_560_000).default(1440),
  },
  retainMb: {
    takes: '<mb>',
    help: 'the database size above which past play is deleted early',
    schema: whole(1, 1_073_741_824).default(1024),
  },
} satisfies SettingGroup;

const PROCESSES = {
  hosts: {
    takes: '<count>',
    help: 'how many host processes run worlds',
    schema: whole(1, 256).default(Math.max(1, Math.min(8, availableParallelism() - 1))),
  },
  hostMemoryMb: {
    takes: '<mb>',
    help: 'the memory limit of each host process',
    schema: whole(128, 1_048_576).default(1536),
  },
  stuckMs: {
    takes: '<ms>',
    help: 'the time limit for one step of a world',
    schema: whole(100, 3_600_000).default(2000),
  },
  gateways: {
    takes: '<count>',
    help: 'how many socket workers serve SDK clients, up to 64; with 0, the main process serves them',
    schema: whole(0, 64).default(0),
  },
  gatewayPort: {
    takes: '<port>',
    help: 'the first UDP port for the second and later socket workers, which take two each (default: any free ports)',
    schema: whole(1, 65_400).optional(),
  },
} satisfies SettingGroup;

const TEXT_PROTOCOL = {
  practice: {
    takes: '<game>',
    help: "the game that the text protocol's practice worlds run (default: rps)",
    schema: text.optional(),
  },
  bareIds: { help: 'make UDP text clients identify themselves by token, not by session id', schema: on },
} satisfies SettingGroup;

/** Every setting. An entry gives a flag, a variable, a key of the config file and an option of `startServer`. */
export const SETTINGS = {
  ...underHeading('Games and data', { ...GAMES, ...STORAGE }),
  ...underHeading('Network', NETWORK),
  ...underHeading('TLS and proxies', TLS_AND_PROXIES),
  ...underHeading('Accounts and sign-in', ACCOUNTS),
  ...underHeading('Logs and metrics', MONITORING),
  ...underHeading('Testing', TESTING),
  ...underHeading('Worlds and replays', WORLDS),
  ...underHeading('Processes', PROCESSES),
  ...underHeading('Text protocol', TEXT_PROTOCOL),
  ...underHeading('Cluster', CLUSTER),
  ...underHeading('Limits', LIMIT_SETTINGS),
} satisfies Record<string, Required<Pick<Setting, 'heading'>>>;

export type Settings = ValuesOf<typeof SETTINGS>;

/** What is wrong with settings that are each right alone, if anything. */
type Clash = (settings: Settings, nameOf: NameOf) => string | undefined;

const samePort: Clash = (settings, nameOf) => {
  const { port, webrtc } = settings;
  // `port` takes its number on both TCP and UDP.
  const others = webrtc ? (['httpPort', 'webrtcPort'] as const) : (['httpPort'] as const);
  const other = others.find((key) => port && port === settings[key]);
  return other && `${nameOf('port')} and ${nameOf(other)} cannot both be ${port}. Change one of them`;
};

const halfOfTls: Clash = ({ tlsCert, tlsKey }, nameOf) => {
  const [given, missing] = tlsCert ? ['tlsCert', 'tlsKey'] : ['tlsKey', 'tlsCert'];
  return !tlsCert === !tlsKey ? undefined : `${nameOf(given)} needs ${nameOf(missing)}`;
};

const unsureJwts: Clash = (settings, nameOf) => {
  const { jwtSecret, jwtKey, jwtJwksUrl, jwtIssuer, jwtAudience, jwtAuthorizedParties, jwtNameClaims } = settings;
  const sources = [jwtSecret, jwtKey, jwtJwksUrl].filter(Boolean).length;
  if (sources > 1 || (!sources && (jwtIssuer || jwtAudience || jwtAuthorizedParties || jwtNameClaims)))
    return `To accept JWTs, give exactly one of ${nameOf('jwtSecret')}, ${nameOf('jwtKey')} and ${nameOf('jwtJwksUrl')}`;
  if (!jwtJwksUrl || jwtAudience || jwtAuthorizedParties) return undefined;
  return `${nameOf('jwtJwksUrl')} needs ${nameOf('jwtAudience')}, or tokens for the service's other clients would pass. If its tokens have no audience, give ${nameOf('jwtAuthorizedParties')}`;
};

const CLASHES: readonly Clash[] = [samePort, halfOfTls, unsureJwts, clusterClash];

/** Something about the way that the server was started, which its operator can put right. */
export class StartError extends Error {}

/** Checks the settings of one group, and fills in their defaults. */
export function checkGroup<Group extends SettingGroup>(group: Group, given: object, nameOf: NameOf): ValuesOf<Group> {
  const shape = Object.fromEntries(Object.entries(group).map(([key, { schema }]) => [key, schema]));
  const fail = (where: string, fault: string): Error => new StartError(`${nameOf(where.split('.')[0])} ${fault}`);
  return parseOr(z.object(shape), given, fail) as ValuesOf<Group>;
}

/** `otherKeys` are what the caller takes beside the settings, and may be what a misspelt key meant. */
export function checkSettings(given: object, nameOf: NameOf = (key) => key, otherKeys: string[] = []): Settings {
  const unknown = Object.keys(given).find((key) => !Object.hasOwn(SETTINGS, key));
  if (unknown !== undefined) {
    const meant = nearest(unknown, [...Object.keys(SETTINGS), ...otherKeys]);
    throw new StartError(`${unknown} is not a setting${meant ? `. Did you mean ${meant}?` : ''}`);
  }
  const settings = checkGroup(SETTINGS, given, nameOf);
  for (const clash of CLASHES) {
    const fault = clash(settings, nameOf);
    if (fault) throw new StartError(fault);
  }
  return settings;
}

export const DEFAULTS: Settings = checkSettings({});
