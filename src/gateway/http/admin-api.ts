import { type Context, Hono } from 'hono';
import { z } from 'zod';
import type { AdminCommands } from '../../lobby/admin/admin-commands.js';
import { type Actor, adminOf } from '../../lobby/admin/audit-log.js';
import type { Paging } from '../../wire/messages/admin.js';
import { banRequest, banTarget, text } from '../request-fields.js';
import { type ApiEnv, bodyOf, idOf, queryOf } from './request.js';

export const MAX_LIST_LIMIT = 200;

const body = z.strictObject;
const offset = z.int32().min(0).default(0);

function pagingOf(c: Context): Paging {
  return queryOf(c, { search: text.default(''), offset, limit: z.int().min(0).max(MAX_LIST_LIMIT).default(50) });
}

/** The routes of the admin page. Every request's account is read afresh, so a role that is taken away is gone at once. */
export function adminRoutes(admin: AdminCommands): Hono<ApiEnv> {
  const { users, failures } = admin;
  const by = (c: Context<ApiEnv>): Actor => adminOf(c.var.caller);
  return new Hono<ApiEnv>()
    .use((c, next) => {
      by(c);
      return next();
    })
    .get('/nodes', async (c) => c.json(await admin.nodes(pagingOf(c))))
    .get('/worlds', async (c) => c.json(await admin.worlds(pagingOf(c))))
    .get('/worlds/paused', async (c) => c.json(await admin.worlds(pagingOf(c), true)))
    .get('/worlds/sleeping', async (c) => c.json(await admin.sleepingWorlds(pagingOf(c))))
    .get('/worlds/:id', async (c) => c.json(await admin.inspect(by(c), idOf(c), queryOf(c, { offset }).offset)))
    .post('/worlds/:id/resume', async (c) => c.json({ message: await failures.resume(by(c), idOf(c)) }))
    .get('/failures', async (c) => c.json(await failures.list(pagingOf(c))))
    .get('/failures/:id/replay', async (c) => {
      const { world, file } = await failures.replay(by(c), idOf(c));
      return c.body(new Uint8Array(file), 200, {
        'Content-Type': 'application/octet-stream',
        'Content-Disposition': `attachment; filename="world-${world}-failure-${idOf(c)}.replay"`,
      });
    })
    .get('/bans', async (c) => c.json(await admin.bans(pagingOf(c))))
    .post('/bans', async (c) => {
      const { reason, seconds, ...target } = await bodyOf(c, body(banRequest));
      return c.json(await users.ban(by(c), target, reason, seconds && seconds * 1000), 201);
    })
    .delete('/bans', async (c) => {
      await users.unban(by(c), await bodyOf(c, body(banTarget)));
      return c.body(null, 204);
    })
    .post('/kicks', async (c) => {
      const { session, reason } = await bodyOf(c, body({ session: text, reason: text.optional() }));
      await admin.kick(by(c), session, reason);
      return c.body(null, 204);
    })
    .post('/announcements', async (c) => {
      const given = await bodyOf(c, body({ text, world: z.int32().optional() }));
      await admin.announce(by(c), given.text, given.world);
      return c.body(null, 204);
    })
    .post('/reloads', async (c) => c.json({ message: await admin.reload(by(c)) }));
}
