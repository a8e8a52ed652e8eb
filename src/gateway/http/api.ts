import { type Context, Hono } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { compress } from 'hono/compress';
import { cors } from 'hono/cors';
import type { ContentfulStatusCode } from 'hono/utils/http-status';
import { z } from 'zod';
import { accountOf, type Caller } from '../../lobby/accounts/caller.js';
import type { AdminCommands } from '../../lobby/admin/admin-commands.js';
import { failureOf, LobbyError } from '../../lobby/errors.js';
import { LimitError } from '../../lobby/limits/limits.js';
import type { Replays } from '../../lobby/replays.js';
import type { GatewayDeps } from '../deps.js';
import { retryAfter } from '../network/http-refusal.js';
import {
  credentials,
  game,
  jwt,
  leaderboardQuery,
  options,
  passwordChange,
  playParams,
  text,
} from '../request-fields.js';
import { adminRoutes } from './admin-api.js';
import { ORIGIN_REFUSED } from './origins.js';
import { type ApiEnv, bodyOf, idOf, queryOf } from './request.js';
import { worldListRoutes } from './world-list-api.js';

const CODES_BY_STATUS: [ContentfulStatusCode, string][] = [
  [400, 'bad-request invalid-chat invalid-credentials invalid-options'],
  [401, 'not-authenticated authentication-failed'],
  [403, 'permission-denied banned'],
  [404, 'not-found not-queued unknown-account unknown-game unknown-invite unknown-world'],
  [413, 'too-large'],
  [429, 'rate-limited too-many'],
  [500, 'internal game-failed'],
  [503, 'busy storage unavailable'],
];

/** Any other code says that things do not stand so that the request could be met. */
const statusOf = (code: string): ContentfulStatusCode =>
  CODES_BY_STATUS.find(([, codes]) => codes.split(' ').includes(code))?.[0] ?? 409;

const body = z.strictObject;

function accountRoutes({ accountSessions }: GatewayDeps): Hono<ApiEnv> {
  const signIn = z.union([body(credentials), body({ jwt })], { error: 'Give a name and a password, or a jwt' });
  return new Hono<ApiEnv>()
    .post('/guests', async (c) => {
      const { name } = await bodyOf(c, body({ name: text.optional() }));
      return c.json(await accountSessions.issueToken(c.var.caller, { by: 'guest', name }), 201);
    })
    .post('/accounts', async (c) => {
      const given = await bodyOf(c, body(credentials));
      return c.json(await accountSessions.issueToken(c.var.caller, { by: 'registering', ...given }), 201);
    })
    .post('/sessions', async (c) => {
      const given = await bodyOf(c, signIn);
      const proof = 'jwt' in given ? ({ by: 'jwt', ...given } as const) : ({ by: 'password', ...given } as const);
      return c.json(await accountSessions.issueToken(c.var.caller, proof), 201);
    })
    .delete('/sessions/current', (c) => accountSessions.signOut(c.var.caller).then(() => c.body(null, 204)))
    .delete('/sessions', (c) => accountSessions.signOutEverywhere(c.var.caller).then(() => c.body(null, 204)))
    .get('/account', (c) => c.json(accountOf(c.var.caller)))
    .patch('/account', async (c) =>
      c.json(await accountSessions.setName(c.var.caller, (await bodyOf(c, body({ name: text }))).name)),
    )
    .delete('/account', async (c) => {
      await accountSessions.deleteAccount(
        c.var.caller,
        (await bodyOf(c, body({ password: text.optional() }))).password,
      );
      return c.body(null, 204);
    })
    .put('/account/password', async (c) => {
      const { password, newPassword } = await bodyOf(c, body(passwordChange));
      await accountSessions.changePassword(c.var.caller, password, newPassword);
      return c.body(null, 204);
    })
    .get('/account/mutes', async (c) => c.json(await accountSessions.muted(c.var.caller)))
    .on(['PUT', 'DELETE'], '/account/mutes/:id', async (c) => {
      await accountSessions.mute(c.var.caller, idOf(c), c.req.method === 'PUT');
      return c.body(null, 204);
    });
}

function worldRoutes(deps: GatewayDeps): Hono<ApiEnv> {
  const { lobby, queueing, games, accountSessions, leaderboards } = deps;
  return new Hono<ApiEnv>()
    .get('/announcement', (c) => c.json({ text: accountSessions.announcement() }))
    .get('/games', (c) => c.json(games.list()))
    .get('/games/:game', (c) => c.json(games.info(c.req.param('game'))))
    .get('/games/:game/leaderboard', async (c) =>
      c.json(await leaderboards.leaderboard(c.var.caller, c.req.param('game'), queryOf(c, leaderboardQuery))),
    )
    .get('/games/:game/saved', async (c) => c.json(await leaderboards.saved(c.var.caller, c.req.param('game'))))
    .get('/account/worlds', async (c) => {
      accountOf(c.var.caller);
      return c.json(await lobby.myWorlds(c.var.caller));
    })
    .route('/worlds', worldListRoutes(deps))
    .post('/worlds', async (c) => {
      accountOf(c.var.caller);
      const params = await bodyOf(c, body({ game, options }));
      return c.json(await lobby.run(c.var.caller, params.game, params.options), 201);
    })
    .get('/worlds/:id', async (c) => c.json(await lobby.worldInfo(idOf(c))))
    .delete('/worlds/:id', (c) => {
      accountOf(c.var.caller);
      return lobby.kill(c.var.caller, idOf(c)).then(() => c.body(null, 204));
    })
    .get('/invites/:code', async (c) => c.json(await lobby.worldInfo(c.req.param('code'))))
    .post('/play', async (c) => {
      const params = await bodyOf(c, body(playParams));
      return c.json(await lobby.findSeat(c.var.caller, params.game, params));
    })
    .post('/queue', async (c) => {
      const params = await bodyOf(c, body({ game, options }));
      return c.json(await queueing.addTicket(c.var.caller, params.game, params.options), 202);
    })
    .get('/queue', async (c) => c.json(await queueing.pollTicket(c.var.caller)))
    .delete('/queue', async (c) => {
      await queueing.removeTicket(c.var.caller);
      return c.body(null, 204);
    });
}

function replayRoutes(replays: Replays): Hono<ApiEnv> {
  const invite = text.optional();
  const ms = z.number().min(0);
  return new Hono<ApiEnv>()
    .use(compress())
    .get('/', async (c) => {
      const limit = z.int().min(1).max(100).default(20);
      const search = queryOf(c, {
        game: game.optional(),
        before: z.int32().optional(),
        minMs: z.int32().optional(),
        limit,
      });
      return c.json(await replays.list(c.var.caller, search));
    })
    .get('/:id', async (c) => c.json(await replays.detail(c.var.caller, idOf(c), queryOf(c, { invite }).invite)))
    .get('/:id/events', async (c) => {
      const wanted = queryOf(c, { invite, until: ms });
      return c.body(await replays.events(c.var.caller, idOf(c), wanted), 200, { 'Content-Type': 'application/json' });
    })
    .get('/:id/frames', async (c) => {
      const wanted = queryOf(c, { invite, from: ms.default(0), span: ms.default(5000), step: ms.default(0) });
      return c.body(await replays.window(c.var.caller, idOf(c), wanted), 200, { 'Content-Type': 'application/json' });
    });
}

async function callerOf(c: Context<ApiEnv>, { accounts, addresses, site }: GatewayDeps): Promise<Caller> {
  const from = addresses.ofRequest(c.env.incoming);
  const identified = await site?.identifierFor(c.env.incoming)?.();
  if (identified) return { ...identified, token: undefined, from };
  const header = c.req.header('Authorization');
  const token = header && /^Bearer +(\S+)$/i.exec(header)?.[1];
  const account = token ? await accounts.byToken(token) : undefined;
  if (header && !account)
    throw new LobbyError('authentication-failed', 'Authorization must be "Bearer" and a token that has not ended');
  return { account, token, from };
}

/** The lobby as JSON over HTTP. An allowed origin may call it with a token, and only a trusted one with cookies. */
export function apiApp(deps: GatewayDeps, replays: Replays, admin: AdminCommands): Hono<ApiEnv> {
  const { bans, limits, site, log } = deps;
  const [forAnyone, forTheSite] = [cors(), cors({ origin: (origin) => origin, credentials: true })];
  const maxSize = limits.max.maxMessageBytes;
  const tooLarge = (c: Context<ApiEnv>): never => {
    limits.count('maxMessageBytes', deps.addresses.ofRequest(c.env.incoming));
    throw new LobbyError('too-large', `The body is longer than ${maxSize} bytes`);
  };
  return new Hono<ApiEnv>()
    .onError((error, c) => {
      // Reading a body fails when its client has gone or has run out of time, which is no fault of the server's.
      if (c.env.incoming.readableAborted) return c.body(null, 408);
      const failure = failureOf(error, log);
      const status = statusOf(failure.code);
      const wait = error instanceof LimitError ? retryAfter(error) : {};
      return c.json({ error: failure }, status, status === 401 ? { 'WWW-Authenticate': 'Bearer' } : wait);
    })
    .use((c, next) => {
      if (!deps.origins.admits(c.env.incoming)) throw new LobbyError('permission-denied', ORIGIN_REFUSED);
      return (site && deps.origins.lists(c.req.header('Origin')) ? forTheSite : forAnyone)(c, next);
    })
    .use(bodyLimit({ maxSize, onError: tooLarge }), async (c, next) => {
      c.header('Cache-Control', 'no-store');
      c.header('X-Content-Type-Options', 'nosniff');
      c.set('caller', await callerOf(c, deps));
      bans.requireNone(c.var.caller);
      await next();
    })
    .route('/', accountRoutes(deps))
    .route('/', worldRoutes(deps))
    .route('/admin', adminRoutes(admin))
    .use('/replays/*', (c, next) => {
      limits.enforce('addressReplaysPerSecond', c.var.caller.from);
      return next();
    })
    .route('/replays', replayRoutes(replays))
    .all('*', (c) => {
      throw new LobbyError('not-found', `The API has no ${c.req.method} ${c.req.path}`);
    });
}
