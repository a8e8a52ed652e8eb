import { z } from 'zod';
import { parseOr } from '../base/zod-errors.js';
import { LobbyError } from '../lobby/errors.js';

export const MAX_LEADERBOARD_LIMIT = 100;
export const MAX_LEADERBOARD_OFFSET = 10_000;
export const MAX_PAGE_WORLDS = 100;

// The shapes that the SDK's channel and the HTTP API share. The lobby has the finer limits.

export const text = z.string().max(1000);
export const game = z.string().max(100);
export const jwt = z.string().max(16_384);
export const options = z.record(z.string(), z.unknown()).optional();
export const credentials = { name: text, password: text };
export const passwordChange = { password: text, newPassword: text };

export const banTarget = { name: text.optional(), account: z.int32().min(1).optional(), address: text.optional() };
export const banRequest = { ...banTarget, reason: text, seconds: z.int32().min(1).optional() };

const optionFilter = z.union(
  [
    z.strictObject({ oneOf: z.array(z.unknown()).min(1).max(100) }),
    z.strictObject({ min: z.number().optional(), max: z.number().optional() }),
  ],
  { error: 'must be { oneOf } or { min, max }' },
);

export const playParams = {
  game,
  key: text.optional(),
  options,
  filter: z.record(z.string(), optionFilter).optional(),
  private: z.boolean().optional(),
};

export const leaderboardQuery = {
  by: z.enum(['score', 'rating']).optional(),
  limit: z.int().min(1).max(MAX_LEADERBOARD_LIMIT).optional(),
  offset: z.int().min(0).max(MAX_LEADERBOARD_OFFSET).optional(),
};

export const worldQuery = {
  game: game.optional(),
  joinable: z.boolean().optional(),
  order: z.enum(['oldest', 'busiest']).optional(),
  limit: z.int().min(1).max(MAX_PAGE_WORLDS).optional(),
  offset: z.int32().min(0).optional(),
};

/** JSON parses at any depth, but what copies or compares a value, as the way to a host does, runs out of stack. */
export const MAX_DEPTH = 32;

function isWithin(depth: number, value: unknown): boolean {
  if (typeof value !== 'object' || value === null) return true;
  return depth > 0 && Object.values(value).every((item) => isWithin(depth - 1, item));
}

export function parsed<Shape>(schema: z.ZodType<Shape>, given: unknown): Shape {
  if (!isWithin(MAX_DEPTH, given))
    throw new LobbyError('bad-request', `The request is nested more than ${MAX_DEPTH} deep`);
  return parseOr(schema, given, (where, fault) => new LobbyError('bad-request', `${where || 'The request'} ${fault}`));
}
