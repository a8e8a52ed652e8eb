import { ValueError } from './values.js';

export const MAX_WORLD_KEY_LENGTH = 100;

/** A key as it is stored: without the spaces around it, and in one Unicode form, so that keys that look alike are alike. */
export function checkWorldKey(given: unknown): string {
  const key = typeof given === 'string' ? given.normalize('NFC').trim() : '';
  if (key && [...key].length <= MAX_WORLD_KEY_LENGTH && !/[\p{Cc}\p{Cs}\p{Zl}\p{Zp}\p{Bidi_Control}]/u.test(key))
    return key;
  throw new ValueError(`A world's key must be one line of text, of 1 to ${MAX_WORLD_KEY_LENGTH} characters`);
}
