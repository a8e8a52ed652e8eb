import { createHash } from 'node:crypto';
import type { Clock } from '../../base/clock.js';
import { messageOf } from '../../base/errors.js';
import { keyStream, Stream } from '../../game/random.js';
import { copyValue, type Payload } from '../../game/schema/values.js';
import { type LoadedGame, rejectionIn } from '../../world/engine/loaded-game.js';
import type { Outcome } from '../../world/engine/step.js';
import type { Call, WorldState } from '../../world/engine/world-state.js';
import { readSaved } from '../../world/journal/read-saved.js';
import { encodeStored } from '../../world/journal/records.js';
import type { CarriedCall } from '../../world/journal/snapshot.js';
import { Refused, type Requests } from '../protocol/messages.js';

/** How long the game's asynchronous code may take. */
export const HOOK_TIMEOUT_MS = 10_000;
/** The pauses before the second and third tries of a service. */
const RETRY_AFTER_MS = [250, 1000];

/** Runs the game's asynchronous code, and gives up on it after the timeout. */
export function withTimeout<Result>(
  clock: Clock,
  what: string,
  run: (signal: AbortSignal) => Result,
): Promise<Awaited<Result>> {
  const abort = new AbortController();
  return new Promise((resolve, reject) => {
    const cancel = clock.after(HOOK_TIMEOUT_MS, () => {
      abort.abort();
      reject(new Error(`${what} took more than ${HOOK_TIMEOUT_MS / 1000} s`));
    });
    (async (): Promise<Awaited<Result>> => await run(abort.signal))().then(resolve, reject).finally(cancel);
  });
}

/** The same for every try of one call, through any recovery or upgrade, and for calls that the rules gave one key. */
export function idempotencyKey(seed: Uint8Array, { id, name, request, firstRequest, key }: CarriedCall): string {
  return createHash('sha256')
    .update(keyStream(seed, Stream.name))
    .update(encodeStored(key === undefined ? { id, name, request: firstRequest ?? request } : { name, key }))
    .digest('hex')
    .slice(0, 32);
}

/** Calls one of the game's services once. */
export async function tryService({ game, origin }: WorldState, call: Call, clock: Clock): Promise<Outcome> {
  const key = idempotencyKey(origin.seed, call);
  try {
    const result = await withTimeout(clock, `The service ${call.name}`, (signal) =>
      game.rules.outside?.services?.[call.name](copyValue(call.request), { idempotencyKey: key, signal }),
    );
    return { ok: true, result: game.check.result(call.name, result) };
  } catch (error) {
    return { ok: false, error: messageOf(error).toWellFormed() };
  }
}

/** Calls one of the game's services, trying again while it throws and `wanted` holds. */
export async function callService(data: WorldState, call: Call, clock: Clock, wanted: () => boolean): Promise<Outcome> {
  for (let tries = 0; ; tries++) {
    const outcome = await tryService(data, call, clock);
    if (outcome.ok || tries >= RETRY_AFTER_MS.length) return outcome;
    await new Promise<void>((resume) => clock.after(RETRY_AFTER_MS[tries], resume));
    if (!wanted()) return outcome;
  }
}

/** Runs the game's `load`, and returns the level in its stored form. */
export async function loadLevel({ rules, check }: LoadedGame, options: Payload, clock: Clock): Promise<Uint8Array> {
  return encodeStored(check.level(await withTimeout(clock, 'outside.load', () => rules.outside?.load?.(options))));
}

/** Runs the game's `admit`, and returns the profile for `join`. */
export async function admit(
  { game, origin: { options, identity } }: WorldState,
  { person, request, saved: stored }: Omit<Requests['admit'][0], 'world'>,
  clock: Clock,
): Promise<Payload> {
  const { rules, check } = game;
  const { saved } = readSaved(game, stored);
  const result = await withTimeout(clock, 'outside.admit', () =>
    rules.outside?.admit?.({ ...person, request, id: identity?.id ?? 0, key: identity?.key, options, saved }),
  );
  const message = rejectionIn(result);
  if (message !== undefined) throw new Refused({ cause: 'rejected', message });
  return check.profile(result);
}
