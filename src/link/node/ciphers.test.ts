import fc from 'fast-check';
import { expect, test } from 'vitest';
import { nodeCipher, sodiumCipher, TAG_BYTES } from './ciphers.js';

const bytes = (length: number) => fc.uint8Array({ minLength: length, maxLength: length });

test('both ciphers seal to the same bytes, open them, and refuse a changed one', () => {
  const ciphers = [nodeCipher, sodiumCipher()];
  const bodies = fc.uint8Array({ minLength: 1, maxLength: 1200, size: 'max' });
  fc.assert(
    fc.property(bodies, bytes(11), bytes(12), bytes(32), fc.nat(), (body, header, nonce, key, place) => {
      const [sealed, other] = ciphers.map((cipher) => {
        const result = Buffer.alloc(body.length + TAG_BYTES);
        cipher.seal(result, body, header, nonce, key);
        return result;
      });
      expect(other.equals(sealed)).toBe(true);
      other[place % other.length] ^= 1;
      for (const cipher of ciphers) {
        const opened = Buffer.alloc(body.length);
        cipher.open(opened, sealed, header, nonce, key);
        expect(opened.equals(body)).toBe(true);
        expect(() => cipher.open(opened, other, header, nonce, key)).toThrow();
      }
    }),
    { seed: 6, numRuns: 50 },
  );
});
