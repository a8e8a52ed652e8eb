import { createPublicKey } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { createLocalJWKSet, createRemoteJWKSet, type JWTVerifyGetKey } from 'jose';
import { messageOf } from '../host/messages.js';
import { jwtVerifier, type VerifyJwt } from '../lobby/jwt.js';
import { type Settings, StartError } from './settings.js';

const WITH_SECRET = ['HS256', 'HS384', 'HS512'];
const WITH_PUBLIC_KEY = 'RS256 RS384 RS512 PS256 PS384 PS512 ES256 ES384 ES512 EdDSA Ed25519'.split(' ');

async function keysIn(path: string): Promise<JWTVerifyGetKey> {
  try {
    const text = (await readFile(path, 'utf8')).trim();
    if (text.startsWith('{')) return createLocalJWKSet(JSON.parse(text));
    const key = createPublicKey(text);
    return () => key;
  } catch (error) {
    throw new StartError(`--jwt-key must be a file with a PEM public key or a JWKS, but ${path}: ${messageOf(error)}`);
  }
}

/** The check of the JWTs that the settings trust, if they trust any. */
export async function trustedJwts(settings: Settings): Promise<VerifyJwt | undefined> {
  const { jwtSecret, jwtKey, jwtJwksUrl, jwtIssuer: issuer, jwtAudience: audience } = settings;
  const sources = [jwtSecret, jwtKey, jwtJwksUrl].filter(Boolean).length;
  if (sources > 1 || (!sources && (issuer || audience)))
    throw new StartError('To accept JWTs, give exactly one of --jwt-secret, --jwt-key and --jwt-jwks-url');
  if (jwtJwksUrl && !audience)
    throw new StartError("--jwt-jwks-url needs --jwt-audience, or tokens for the service's other clients would pass");
  if (jwtSecret) return jwtVerifier(() => Buffer.from(jwtSecret), { algorithms: WITH_SECRET, issuer, audience });
  const keys = jwtJwksUrl ? createRemoteJWKSet(new URL(jwtJwksUrl)) : jwtKey && (await keysIn(jwtKey));
  return keys ? jwtVerifier(keys, { algorithms: WITH_PUBLIC_KEY, issuer, audience }) : undefined;
}
