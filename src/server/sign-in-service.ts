import { createRemoteJWKSet } from 'jose';
import { jwtVerifier, type VerifyJwt } from '../lobby/jwt.js';
import { keysIn, WITH_PUBLIC_KEY } from './key-file.js';
import { type Settings, StartError } from './settings.js';

const WITH_SECRET = ['HS256', 'HS384', 'HS512'];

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
