import { Server as HttpServer } from 'node:http';
import { Server as HttpsServer } from 'node:https';
import type { Server as NetServer } from 'node:net';
import { z } from 'zod';
import type { Log } from '../../base/log.js';
import { parseOr } from '../../base/zod-errors.js';
import type { SignIn } from '../../gateway/http/site-sign-in.js';
import type { SiteUser } from '../../lobby/accounts/site-user.js';
import type { Permit } from '../../lobby/permissions.js';
import { checkSettings, type Settings, StartError } from '../settings/settings.js';

/** The settings of `tickwell serve` in camel case, and what only a program can give. */
export interface ServerOptions<User extends SiteUser = SiteUser> extends Partial<Settings> {
  /** A server of your own, from `node:http` or `node:https`. Tickwell answers under `path`, and leaves it the rest. */
  readonly http?: NetServer;
  /** `/tickwell`, unless given. */
  readonly path?: string;
  /** Says which of your users a WebSocket or an API request comes from, if any. */
  readonly signIn?: SignIn<User>;
  /** Can forbid what Tickwell would allow, and never the reverse. */
  readonly permit?: Permit<User>;
  /** Takes the log in place of the console. */
  readonly log?: Omit<Log, 'about'>;
}

/** What a program adds to the settings. */
export interface Embedding {
  readonly site?: { readonly http: HttpServer; readonly path: string };
  readonly signIn?: SignIn;
  readonly permit?: Permit;
}

const isFunction = (value: unknown): boolean => typeof value === 'function';
const hook = <Hook>() => z.custom<Hook>(isFunction, { error: 'must be a function' }).optional();

const schema = z.looseObject({
  http: z
    .custom<HttpServer>((value) => value instanceof HttpServer || value instanceof HttpsServer, {
      error: 'must be a server from node:http or node:https, such as app.listen() returns',
    })
    .optional(),
  path: z
    .string()
    .regex(/^(\/[\w-][\w.-]*)+\/?$/, { error: 'must be a path below the root, such as /play' })
    .optional(),
  signIn: hook<SignIn>(),
  permit: hook<Permit>(),
  log: z
    .custom<Log>((log) => ['info', 'warn', 'error'].every((level) => isFunction(Object(log)[level])), {
      error: 'must have the functions info, warn and error',
    })
    .optional(),
});

export function checkOptions(given: unknown): { settings: Settings; embedding: Embedding; log?: Log } {
  const { http, path, signIn, permit, log, ...rest } = parseOr(
    schema,
    given,
    (where, fault) => new StartError(`${where.split('.')[0] || 'The settings'} ${fault}`),
  );
  if (path && !http) throw new StartError('path needs http, the server to share');
  const ofPort = ['httpPort', 'httpHost', 'tlsHttp'].find((key) => rest[key] !== undefined);
  if (http && ofPort) throw new StartError(`With http, the port is yours. Leave ${ofPort} out`);
  if (http instanceof HttpsServer && rest.gateways)
    throw new StartError('Socket workers cannot take connections over from an https server. Leave gateways out');
  const site = http && { http, path: path?.replace(/\/$/, '') ?? '/tickwell' };
  // Within another program, no fixed port is taken unasked.
  const settings = checkSettings(
    site ? { ...rest, port: rest.port ?? 0, httpPort: 0 } : rest,
    undefined,
    Object.keys(schema.shape),
  );
  return { settings, embedding: { site, signIn, permit }, log };
}
