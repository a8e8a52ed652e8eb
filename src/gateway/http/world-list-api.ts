import { type Context, Hono } from 'hono';
import { z } from 'zod';
import type { Asker } from '../../lobby/list/list-updates.js';
import type { GatewayDeps } from '../deps.js';
import { game, MAX_PAGE_WORLDS, worldQuery } from '../request-fields.js';
import { type ApiEnv, queryOf } from './request.js';

const joinable = z.enum(['true', 'false']).optional();
const among = z.coerce
  .string()
  .regex(new RegExp(`^\\d{1,10}(,\\d{1,10}){0,${MAX_PAGE_WORLDS - 1}}$`), {
    error: `must be at most ${MAX_PAGE_WORLDS} world ids, with commas between them`,
  })
  .optional();

function askerOf(c: Context<ApiEnv>): Asker {
  const { socket } = c.env.incoming;
  return { connection: socket, isGone: () => socket.destroyed };
}

const sendJson = (c: Context, json: string): Response => c.body(json, 200, { 'Content-Type': 'application/json' });

/** The routes under `/worlds` that list them. */
export function worldListRoutes({ lobby, games, listUpdates }: GatewayDeps): Hono<ApiEnv> {
  return new Hono<ApiEnv>()
    .get('/', async (c) => {
      const wanted = queryOf(c, { game: game.optional() }).game;
      if (wanted) games.require(wanted);
      return sendJson(c, await listUpdates.json(askerOf(c), wanted));
    })
    .get('/page', (c) => {
      const query = queryOf(c, { ...worldQuery, joinable });
      return sendJson(c, listUpdates.page({ ...query, joinable: query.joinable === 'true' }));
    })
    .get('/killable', async (c) => {
      const ids = queryOf(c, { among }).among?.split(',').map(Number);
      if (ids) return c.json(lobby.killable(c.var.caller, [...new Set(ids)]));
      return sendJson(c, await listUpdates.inTurn(askerOf(c), () => JSON.stringify(lobby.killable(c.var.caller))));
    });
}
