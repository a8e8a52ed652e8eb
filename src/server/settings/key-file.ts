import { createPublicKey, type KeyObject } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { createLocalJWKSet, type JWK, type JWTVerifyGetKey } from 'jose';
import { messageOf } from '../../base/errors.js';
import { StartError } from './settings.js';

export const WITH_PUBLIC_KEY = 'RS256 RS384 RS512 PS256 PS384 PS512 ES256 ES384 ES512 EdDSA Ed25519'.split(' ');

function pemKey(text: string): KeyObject {
  if ((text.match(/-----BEGIN [A-Z ]*KEY-----/g)?.length ?? 0) > 1)
    throw new Error('It holds several PEM keys. Put them in a JWKS');
  // OpenSSL takes neither indented lines, as from a YAML file, nor a lone CR as a line end.
  const lines = text.split(/[\r\n]+/).map((line) => line.trim());
  try {
    return createPublicKey(lines.join('\n'));
  } catch {
    throw new Error('Its PEM is damaged or encrypted, or holds no key');
  }
}

async function canVerify(key: JWK): Promise<boolean> {
  const tries = WITH_PUBLIC_KEY.map(async (alg) => createLocalJWKSet({ keys: [key] })({ alg }));
  return (await Promise.allSettled(tries)).some(({ status }) => status === 'fulfilled');
}

/** jose passes over a key that it cannot use, which would show only as players who cannot sign in. */
async function jsonKeys(json: JWK & { keys?: JWK[] }): Promise<JWTVerifyGetKey> {
  const keys = json.kty ? [json] : json.keys;
  if (!Array.isArray(keys) || keys.every((key) => key?.use === 'enc'))
    throw new Error('Its "keys" must list a key for signatures');
  for (const [i, key] of keys.entries()) {
    if (key?.use !== 'enc' && !(await canVerify(key)))
      throw new Error(`Key ${i + 1} is no public RSA, EC or Ed25519 key for signatures. Check its kty, use and alg`);
  }
  return createLocalJWKSet({ keys });
}

/** Reads the file that the setting `name` gives: a PEM key or certificate, a JWK, or a JWKS. */
export async function keysIn(path: string, name: string): Promise<JWTVerifyGetKey> {
  try {
    const text = (await readFile(path, 'utf8')).trim();
    if (text.startsWith('{')) return await jsonKeys(JSON.parse(text));
    if (!text.includes('-----BEGIN '))
      throw new Error(text ? 'It neither starts with "{" nor has a "-----BEGIN" line in UTF-8' : 'It is empty');
    const key = pemKey(text);
    return () => key;
  } catch (error) {
    throw new StartError(`${name} must be a file with a PEM public key or a JWKS. ${path}: ${messageOf(error)}`);
  }
}
