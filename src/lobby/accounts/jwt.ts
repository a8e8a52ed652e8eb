import { errors, type JWTVerifyGetKey, jwtVerify } from 'jose';
import { LobbyError } from '../errors.js';

/** Who a token of the author's sign-in service stands for. It throws for one that is not to be trusted. */
export type VerifyJwt = (jwt: string) => Promise<{ subject: string; name: string }>;

const CLOCK_TOLERANCE_S = 30;
/** The errors that say that the keys could not be had, and nothing of the token. */
const NO_KEYS = [errors.JOSEError.code, errors.JWKSTimeout.code, errors.JWKSInvalid.code];

const refused = (why: string): LobbyError => new LobbyError('authentication-failed', `The JWT is refused: ${why}`);

export function jwtVerifier(
  key: JWTVerifyGetKey,
  expected: { algorithms: string[]; issuer?: string; audience?: string },
): VerifyJwt {
  const options = { ...expected, requiredClaims: ['sub', 'exp'], clockTolerance: CLOCK_TOLERANCE_S };
  const findKey: JWTVerifyGetKey = async (header, token) => {
    try {
      return await key(header, token);
    } catch (error) {
      if (error instanceof errors.JOSEError && !NO_KEYS.includes(error.code)) throw error;
      throw new LobbyError('unavailable', 'The keys of the sign-in service cannot be fetched');
    }
  };
  return async (jwt) => {
    const { payload } = await jwtVerify(jwt.trim(), findKey, options).catch((error: Error) => {
      throw error instanceof LobbyError ? error : refused(error.message);
    });
    if (typeof payload.sub !== 'string' || !payload.sub) throw refused('its "sub" claim must be some text');
    const name = [payload.preferred_username, payload.name].find((claim) => typeof claim === 'string');
    return { subject: JSON.stringify([payload.iss ?? '', payload.sub]), name: name ?? '' };
  };
}
