import type { VerifyJwt } from '../lobby/accounts/jwt.js';
import { flagOf, type NameOf } from './settings/define.js';
import type { Settings } from './settings/settings.js';

const WITH_SECRET = ['HS256', 'HS384', 'HS512'];

/** The check of the JWTs that the settings trust, if they trust any. */
export async function trustedJwts(settings: Settings, nameOf: NameOf = flagOf): Promise<VerifyJwt | undefined> {
  const { jwtSecret, jwtKey, jwtJwksUrl, jwtIssuer: issuer, jwtAudience: audience } = settings;
  if (!jwtSecret && !jwtKey && !jwtJwksUrl) return undefined;
  const [{ createRemoteJWKSet }, { jwtVerifier }, { keysIn, WITH_PUBLIC_KEY }] = await Promise.all([
    import('jose'),
    import('../lobby/accounts/jwt.js'),
    import('./settings/key-file.js'),
  ]);
  if (jwtSecret) return jwtVerifier(() => Buffer.from(jwtSecret), { algorithms: WITH_SECRET, issuer, audience });
  const keys = jwtJwksUrl
    ? createRemoteJWKSet(new URL(jwtJwksUrl))
    : jwtKey && (await keysIn(jwtKey, nameOf('jwtKey')));
  return keys ? jwtVerifier(keys, { algorithms: WITH_PUBLIC_KEY, issuer, audience }) : undefined;
}
