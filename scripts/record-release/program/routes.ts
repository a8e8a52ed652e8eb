import { connect } from 'tickwell/client';
import type { Server } from 'tickwell/server';
import { request } from './request.js';

/** What a server measures now and then, and so may not have yet. */
const MEASURED = ['hosts', 'roundTripMs'];

/** The names and types in a JSON value. A list stands for its first item. */
function shapeOf(value: unknown): unknown {
  if (Array.isArray(value)) return value.slice(0, 1).map(shapeOf);
  if (value === null || typeof value !== 'object') return typeof value;
  const members = Object.entries(value).filter(([name]) => !MEASURED.includes(name));
  return Object.fromEntries(members.map(([name, member]) => [name, shapeOf(member)]));
}

/** Calls every route of a new server of both games, and reports each answer's status, content type and shape. */
export async function callRoutes(server: Server) {
  const answers: Record<string, object> = {};
  /** `id` takes the place of the route's `:parameter`. */
  const caller =
    (token?: string) =>
    async (route: string, { id, ...given }: Record<string, unknown> = {}) => {
      const filled = route.replace(/:\w+/, String(id));
      const { status, type, body } = await request(
        server.url,
        filled,
        token,
        route.startsWith('GET') ? undefined : given,
      );
      answers[route] = { status, type, shape: shapeOf(body) };
      return body;
    };
  const anyone = caller();
  for (const path of ['/', '/healthz', '/readyz', '/metrics', '/admin', '/admin/', '/replay', '/replay/'])
    await anyone(`GET ${path}`);
  for (const path of ['/games/:game', '/games/:game/', '/api/games', '/api/games/:game'])
    await anyone(`GET ${path}`, { id: 'quarry' });

  const credentials = { name: 'root', password: 'correct-horse' };
  const { token } = await anyone('POST /api/accounts', credentials);
  await server.setRole('root', 'admin');
  const admin = caller(token);
  const visitor = await anyone('POST /api/guests', { name: 'Visitor' });
  const guest = caller(visitor.token);
  await guest('PATCH /api/account', { name: 'Caller' });
  await admin('GET /api/account');
  await admin('PUT /api/account/mutes/:id', { id: visitor.account.id });
  await admin('GET /api/account/mutes');
  await admin('DELETE /api/account/mutes/:id', { id: visitor.account.id });

  const { id, invite } = await admin('POST /api/worlds', { game: 'auction', options: {} });
  const session = await connect(server.url, { token, link: 'websocket' });
  try {
    const seat = await session.join(id);
    for (const path of ['/api/worlds', '/api/worlds/:id', '/api/worlds/killable']) await admin(`GET ${path}`, { id });
    for (const path of ['/invite/:code', '/api/invites/:code']) await anyone(`GET ${path}`, { id: invite });
    for (const path of ['worlds', 'worlds/:id']) await admin(`GET /api/admin/${path}`, { id });
    const [{ sessions }] = await admin('GET /api/admin/nodes');
    await admin('POST /api/admin/announcements', { text: 'Hello' });
    await anyone('GET /api/announcement');
    await seat.send('close');
    await seat.closed;
    await admin('POST /api/admin/kicks', { session: sessions.items[0].id, reason: 'Bye' });
  } finally {
    session.close();
  }
  await admin('GET /api/games/:game/leaderboard', { id: 'auction' });
  await admin('GET /api/games/:game/saved', { id: 'quarry' });
  for (const path of ['', '/:id', '/:id/frames']) await admin(`GET /api/replays${path}`, { id });

  const { world } = await guest('POST /api/play', { game: 'auction', options: {}, filter: {}, private: false });
  await admin('DELETE /api/worlds/:id', { id: world });
  await guest('POST /api/queue', { game: 'auction' });
  await guest('GET /api/queue');
  await guest('DELETE /api/queue');
  await admin('POST /api/admin/bans', { address: '203.0.113.0/24', reason: 'Flooding', seconds: 60 });
  await admin('GET /api/admin/bans');
  await admin('DELETE /api/admin/bans', { address: '203.0.113.0/24' });
  await admin('POST /api/admin/reloads');

  await caller((await anyone('POST /api/sessions', credentials)).token)('DELETE /api/sessions/current');
  await admin('PUT /api/account/password', { password: credentials.password, newPassword: 'battery-staple' });
  await admin('DELETE /api/sessions');
  await guest('DELETE /api/account');
  // This also gives the metric of refusals a series.
  await anyone('POST /api/guests?too-large', { name: 'x'.repeat(100_000) });
  return answers;
}
