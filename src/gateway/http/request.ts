import type { HttpBindings } from '@hono/node-server';
import type { Context } from 'hono';
import { z } from 'zod';
import type { Caller } from '../../lobby/accounts/caller.js';
import { LobbyError } from '../../lobby/errors.js';
import { parsed } from '../request-fields.js';

export interface ApiEnv {
  Bindings: HttpBindings;
  Variables: { caller: Caller };
}

const numberIn = (text: string): number | string => (/^-?\d+(\.\d+)?$/.test(text) ? Number(text) : text);

/** A request's JSON, which may hold no other fields. No body at all counts as `{}`. */
export async function bodyOf<Shape>(c: Context, schema: z.ZodType<Shape>): Promise<Shape> {
  const text = await c.req.text();
  let json: unknown;
  try {
    json = JSON.parse(text.trim() || '{}');
  } catch {
    throw new LobbyError('bad-request', 'The body is not JSON');
  }
  return parsed(schema, json);
}

/** A request's query, in which all but `game`, `invite` and `search` are numbers where they look so. */
export function queryOf<Shape extends z.ZodRawShape>(c: Context, shape: Shape): z.output<z.ZodObject<Shape>> {
  const given = Object.entries(c.req.query())
    .filter(([, text]) => text !== '')
    .map(([name, text]) => [name, ['game', 'invite', 'search'].includes(name) ? text : numberIn(text)]);
  return parsed(z.object(shape), Object.fromEntries(given));
}

/** The `:id` in a request's path. */
export function idOf(c: Context): number {
  return parsed(z.object({ id: z.int32() }), { id: numberIn(c.req.param('id') ?? '') }).id;
}
