import { z } from 'zod';
import { banOrder, banTarget, credentials, parsed, text } from '../../gateway/request-fields.js';
import { timeText, untilText } from '../../lobby/accounts/bans.js';
import { accountText } from '../../lobby/admin/audit-log.js';
import { targetText, type Users } from '../../lobby/admin/user-commands.js';

const OPERATOR = { name: 'tickwell users' };
const LIST_STEP = 1000;

const role = z.enum(['admin', 'player']);
const orderSchema = z.discriminatedUnion('order', [
  z.object({ order: z.literal('add'), ...credentials, role }),
  z.object({ order: z.literal('list'), guests: z.boolean(), after: z.int32() }),
  z.object({ order: z.literal('password'), ...credentials }),
  z.object({ order: z.literal('role'), name: text, role }),
  z.object({ order: z.literal('ban'), ...banOrder }),
  z.object({ order: z.literal('unban'), ...banTarget }),
  z.object({ order: z.literal('bans') }),
]);

export type UserOrder = z.infer<typeof orderSchema>;

export interface UserAnswer {
  readonly lines: readonly string[];
  /** The order that gives the rest of a long list. */
  readonly next?: UserOrder;
}

const asRole = (name: string): string => (name === 'admin' ? 'an admin' : 'a player');
const said = (line: string): UserAnswer => ({ lines: [line] });

/** The name comes last, since it may hold spaces and wide characters. */
const row = (id: unknown, role: string, kind: string, made: string, banned: string, name: string): string =>
  [String(id).padStart(6), role.padEnd(6), kind.padEnd(8), made.padEnd(10), banned.padEnd(6), name].join('  ');

async function list(users: Users, order: UserOrder & { order: 'list' }): Promise<UserAnswer> {
  const [listed, bans] = await Promise.all([users.list(order.after, LIST_STEP, order.guests), users.bans()]);
  if (!listed.length && !order.after) return said('There is no account');
  const banned = new Set(bans.map(({ account }) => account?.id));
  const lines = listed.map(({ id, role, kind, created_at, name }) =>
    row(id, role, kind, timeText(created_at).slice(0, 10), banned.has(id) ? 'yes' : 'no', name),
  );
  if (!order.after) lines.unshift(row('ID', 'ROLE', 'KIND', 'MADE', 'BANNED', 'NAME'));
  return { lines, next: listed.length < LIST_STEP ? undefined : { ...order, after: listed[LIST_STEP - 1].id } };
}

/** Carries out one order of `tickwell users`, in the running server or else in the command's own process. */
export async function obeyUserOrder(users: Users, given: unknown): Promise<UserAnswer> {
  const order = parsed(orderSchema, given);
  switch (order.order) {
    case 'add': {
      const account = await users.add(OPERATOR, order.name, order.password, order.role);
      return said(`Added ${accountText(account)} as ${asRole(order.role)}`);
    }
    case 'list':
      return list(users, order);
    case 'password': {
      const { name } = await users.setPassword(OPERATOR, order.name, order.password);
      return said(`${name} has a new password, and is signed out everywhere`);
    }
    case 'role':
      return said(`${(await users.setRole(OPERATOR, order.name, order.role)).name} is now ${asRole(order.role)}`);
    case 'ban': {
      const ban = await users.ban(OPERATOR, order, order.reason, order.seconds && order.seconds * 1000);
      return said(`Banned ${targetText(ban)}${untilText(ban)}`);
    }
    case 'unban':
      return said(`Lifted the ban of ${await users.unban(OPERATOR, order)}`);
    case 'bans': {
      const lines = (await users.bans()).map(
        (ban) => `${targetText(ban)}, by ${ban.by}, from ${timeText(ban.since)}${untilText(ban)}: ${ban.reason}`,
      );
      return lines.length ? { lines } : said('Nobody is banned');
    }
  }
}
