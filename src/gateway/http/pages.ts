import { createHash, timingSafeEqual } from 'node:crypto';
import { type Context, Hono, type MiddlewareHandler } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { etag } from 'hono/etag';
import { getMimeType } from 'hono/utils/mime';
import type { GameInfo } from '../../wire/messages/lobby.js';
import type { ApiEnv } from './request.js';

/** A page's files by their path in it, held in memory. */
export type Page = ReadonlyMap<string, Uint8Array<ArrayBuffer>>;

/** A page that may not be built yet. */
export interface PageSource {
  has(name: string): boolean;
  /** With `wanted`, it may give that file alone. */
  files(wanted?: string): Promise<Page | undefined>;
}

export interface HttpDeps {
  /** The path that clients put before all of these, in an embedded server. */
  readonly base: string;
  isReady(): boolean;
  /** `/readyz` and `/metrics`. */
  readonly monitoring: Hono<ApiEnv>;
  readonly api: Hono<ApiEnv>;
  /** The game of the world that an invite code leads to. */
  invitedTo(invite: string): Promise<string | undefined>;
  readonly lobbyPage: PageSource;
  readonly replayPage: PageSource;
  readonly adminPage: PageSource;
  pageOf(game: string): PageSource | undefined;
}

/** The commands of `tickwell` that need the running server. Only who can read the data folder has the secret. */
interface Control {
  readonly secret: string;
  run(command: string, body: unknown): Promise<object>;
}

const REPLAY_PATH = '/replay/';
const ADMIN_PATH = '/admin/';
export const COVERS = ['cover.svg', 'cover.webp', 'cover.png', 'cover.jpg'];

export const pagePath = (game: string): string => `/games/${game}/`;

/** Where a game's page is served, and those of its files that the lobby and the replay viewer use. */
export function pathsOf(
  base: string,
  game: string,
  page: PageSource | undefined,
): Pick<GameInfo, 'page' | 'cover' | 'replayScript'> {
  const pathOf = (...names: string[]): string | undefined => {
    const found = names.find((name) => page?.has(name));
    return found && base + pagePath(game) + found;
  };
  return { page: base + pagePath(game), cover: pathOf(...COVERS), replayScript: pathOf('replay.js') };
}

export function fileOf(page: Page | undefined, path: string): Response | undefined {
  const name = path === '' || path.endsWith('/') ? `${path}index.html` : path;
  const body = page?.get(name);
  const headers = {
    'Content-Type': getMimeType(name) ?? 'application/octet-stream',
    'Cache-Control': 'no-cache',
    'X-Content-Type-Options': 'nosniff',
  };
  return body && new Response(body, { headers });
}

/** `bodyLimit` copies a request that has no Content-Length, and Node cannot copy the adapter's stand-in for one. */
const withRealRequest: MiddlewareHandler = (c, next) => {
  const { url, method, headers, body } = c.req.raw;
  if (body) c.req.raw = new Request(url, { method, headers, body, duplex: 'half' } as RequestInit);
  return next();
};

/** Whether a request has this secret as its bearer token. */
export function bears(c: Context, secret: string): boolean {
  const digest = (text: string): Buffer => createHash('sha256').update(text).digest();
  return timingSafeEqual(
    digest(/^Bearer +(.*)$/i.exec(c.req.header('Authorization') ?? '')?.[1] ?? ''),
    digest(secret),
  );
}

export function controlApp(control: Control): Hono {
  return new Hono().use(withRealRequest).post('/control/:command', bodyLimit({ maxSize: 2 ** 20 }), async (c) => {
    if (!bears(c, control.secret)) return c.json({ error: 'The secret is wrong' }, 401);
    try {
      return c.json(await control.run(c.req.param('command'), await c.req.json()));
    } catch (error) {
      const { message, detail } = error as Error & { detail?: string };
      return c.json({ error: message, detail }, 409);
    }
  });
}

/** All that a node which is only a host answers. */
export function healthApp({ isReady, monitoring }: Pick<HttpDeps, 'isReady' | 'monitoring'>): Hono {
  return new Hono()
    .use(withRealRequest)
    .get('/healthz', (c) => (isReady() ? c.text('ok\n') : c.text('not ready\n', 503)))
    .route('/', monitoring);
}

export function httpApp(deps: HttpDeps): Hono {
  const { base, api, invitedTo, lobbyPage, replayPage, adminPage, pageOf } = deps;
  return healthApp(deps)
    .route('/api', api)
    .get('/invite/:code', async (c) => {
      const invite = c.req.param('code');
      const game = await invitedTo(invite);
      return c.redirect(`${base}${game && pageOf(game) ? pagePath(game) : '/'}?${new URLSearchParams({ invite })}`);
    })
    .use(etag())
    .get('/games/:game', (c) =>
      pageOf(c.req.param('game'))
        ? c.redirect(base + pagePath(c.req.param('game')) + new URL(c.req.url).search)
        : c.notFound(),
    )
    .get('/games/:game/*', async (c) => {
      const game = c.req.param('game');
      const name = c.req.path.slice(pagePath(game).length);
      return fileOf(await pageOf(game)?.files(name), name) ?? c.notFound();
    })
    .get('/replay', (c) => c.redirect(base + REPLAY_PATH + new URL(c.req.url).search))
    .get(
      `${REPLAY_PATH}*`,
      async (c) => fileOf(await replayPage.files(), c.req.path.slice(REPLAY_PATH.length)) ?? c.notFound(),
    )
    .get('/admin', (c) => c.redirect(base + ADMIN_PATH))
    .get(`${ADMIN_PATH}*`, async (c) => {
      const file = fileOf(await adminPage.files(), c.req.path.slice(ADMIN_PATH.length));
      // Another site could frame the page, and have an admin click what they cannot see.
      file?.headers.set('Content-Security-Policy', "frame-ancestors 'none'");
      return file ?? c.notFound();
    })
    .get('*', async (c) => fileOf(await lobbyPage.files(), c.req.path.slice(1)) ?? c.notFound());
}
