import type { Schema } from '../schema/schema.js';
import { payloadCheck } from '../schema/values.js';
import { checkWorldKey } from '../schema/world-key.js';
import { MAX_ID_LENGTH } from './definition-check.js';
import { ensureFor } from './mistakes.js';

export const MAX_LISTED_WORLDS = 1000;

/** Checks what a schema says of keys, sleep, entry, kept seats and shared saved data. */
export function checkLasting(schema: Schema): void {
  const ensure = ensureFor(schema.id);
  const { lasting = false, sleep = true, entry = 'open', worlds = {}, seats, savedAs } = schema;
  const { keep = false } = seats;
  for (const [where, flag] of Object.entries({ lasting, sleep, 'seats.keep': keep }))
    ensure(typeof flag === 'boolean', where, 'must be true or false');
  ensure(lasting || schema.sleep === undefined, 'sleep', 'is for lasting worlds. Add lasting: true');
  ensure(lasting || !keep, 'seats.keep', 'needs worlds that last. Add lasting: true');

  const keys = Object.keys(worlds);
  ensure(['open', 'listed', 'server'].includes(entry), 'entry', "must be 'open', 'listed' or 'server'");
  ensure(
    entry !== 'listed' || keys.length,
    'entry',
    "is 'listed', so the game needs worlds, as in worlds: { main: {} }",
  );
  ensure(entry === 'open' || !schema.queue, 'queue', "starts worlds for clients, so entry must be 'open'");
  ensure(
    keys.length <= MAX_LISTED_WORLDS,
    'worlds',
    `may have at most ${MAX_LISTED_WORLDS}. Make others with server.run`,
  );
  for (const key of keys) {
    let mistake = '';
    try {
      if (checkWorldKey(key) !== key) mistake = `Write its key as ${JSON.stringify(checkWorldKey(key))}`;
      payloadCheck(schema.options, 'options')(worlds[key]);
    } catch (error) {
      mistake = (error as Error).message;
    }
    ensure(!mistake, `worlds.${key}`, `cannot be made. ${mistake}`);
  }

  if (savedAs === undefined) return;
  const isPlain =
    typeof savedAs === 'string' && savedAs.length <= MAX_ID_LENGTH && /^[a-z0-9][a-z0-9-]*$/.test(savedAs);
  ensure(isPlain, 'savedAs', `must be 1 to ${MAX_ID_LENGTH} lower-case letters, digits and hyphens`);
  ensure(schema.saved, 'savedAs', 'needs the game to have saved: { … }');
}
