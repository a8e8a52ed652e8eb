import { generateKeyPairSync } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { jwtVerify, SignJWT } from 'jose';
import { expect, test } from 'vitest';
import { scratchFolder } from '../../../test/support/process/servers.js';
import { keysIn } from './key-file.js';

const { publicKey, privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
const pem = String(publicKey.export({ type: 'spki', format: 'pem' }));
const jwk = publicKey.export({ format: 'jwk' });
const jwks = (...keys: unknown[]) => JSON.stringify({ keys }, null, 2);

function read(content: string | Buffer) {
  const path = join(scratchFolder(), 'key');
  writeFileSync(path, content);
  return keysIn(path, '--jwt-key');
}

test.for([
  ['a PEM from Windows', `\ufeff${pem.replaceAll('\n', '\r\n')}`],
  ['a PEM with CR line ends', pem.replaceAll('\n', '\r')],
  ['an indented PEM under a title', `key: |\n${pem.replace(/^/gm, '    ')}`],
  ['a PEM with empty lines', pem.replaceAll('\n', ' \n\n')],
  ['a JWKS from Windows', `\ufeff${jwks(jwk).replaceAll('\n', '\r\n')}`],
  ['a JWKS that also has a key for encryption', jwks({ ...jwk, use: 'enc' }, jwk)],
  ['one JWK', JSON.stringify(jwk)],
])('%s verifies a token', async ([, content]) => {
  const jwt = await new SignJWT({ sub: 'one' }).setProtectedHeader({ alg: 'ES256' }).sign(privateKey);
  expect((await jwtVerify(jwt, await read(content))).payload).toEqual({ sub: 'one' });
});

test.for([
  ['an empty file', '\n', 'It is empty'],
  ['UTF-16', Buffer.from(pem, 'utf16le'), 'line in UTF-8'],
  ['a PEM that lacks a line', pem.replace(/\n.*/, ''), 'Its PEM is damaged'],
  ['two PEM keys', pem + pem, 'several PEM keys'],
  ['a JWKS with no key', jwks(), 'must list a key'],
  ['other JSON', '{"issuer":"us"}', 'must list a key'],
  ['a misspelt key type', jwks(jwk, { ...jwk, kty: 'ec' }), 'Key 2 is no public'],
  ['a null key', jwks(null), 'Key 1 is no public'],
  ['a private JWK', jwks(privateKey.export({ format: 'jwk' })), 'Key 1 is no public'],
] as const)('%s is refused at the start, with the cause', async ([, content, cause]) => {
  await expect(read(content)).rejects.toThrow(cause);
});
