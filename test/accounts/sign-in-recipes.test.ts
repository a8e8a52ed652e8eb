import { execFileSync } from 'node:child_process';
import { generateKeyPairSync } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { SignJWT } from 'jose';
import { expect, test } from 'vitest';
import { SETTINGS } from '../../src/server/settings/settings.js';
import { gatherSettings } from '../../src/server/settings/sources.js';
import { site } from '../embedding/site.js';
import { tokensOf } from '../support/manual.js';
import { needProgram } from '../support/process/programs.js';
import { scratchFolder, sessionOn } from '../support/process/servers.js';
import { keyServer } from './key-server.js';

const TOKENS = tokensOf('docs/guides/sign-in.md');

/** The first block in this language after a recipe's heading. */
const blockOf = (recipe: string, language: string) =>
  TOKENS.slice(TOKENS.findIndex(({ type, text }) => type === 'heading' && text === recipe)).find(
    ({ type, lang }) => type === 'code' && lang.split(' ')[0] === language,
  ).text;

const rsa = generateKeyPairSync('rsa', { modulusLength: 2048 });
const ec = generateKeyPairSync('ec', { namedCurve: 'P-256' });
const jwkOf = ({ publicKey }, alg) => ({ ...publicKey.export({ format: 'jwk' }), kid: 'key-1', use: 'sig', alg });
const RSA_JWKS = { keys: [jwkOf(rsa, 'RS256')] };
const UNNAMED = /^Player \d+$/;
const REFUSED = { code: 'authentication-failed' };

const sign = (claims, key = rsa.privateKey, alg = 'RS256') =>
  new SignJWT(claims)
    .setProtectedHeader({ alg, typ: 'JWT', kid: 'key-1' })
    .setIssuedAt()
    .setExpirationTime('1h')
    .sign(key);

/** Starts a server with a recipe's settings. The keys' host is always replaced by one on loopback, which has `paths`. */
async function follow(recipe: string, paths: object, { variables = {}, changes = {} } = {}) {
  const config = join(scratchFolder(), 'tickwell.toml');
  writeFileSync(config, blockOf(recipe, 'toml'));
  const settings = { ...gatherSettings(SETTINGS, { config }, variables).values, ...changes };
  const host = await keyServer(({ url }, response) =>
    response.writeHead(paths[url] ? 200 : 404).end(JSON.stringify(paths[url])),
  );
  settings.jwtJwksUrl &&= `http://${host}${new URL(settings.jwtJwksUrl).pathname}`;
  const server = await site({ ...settings, hosts: 1 });
  const signIn = async (jwt) => (await sessionOn(server)).signInWithJwt(await jwt);
  return { signIn, nameBy: async (jwt) => (await signIn(jwt)).name, log: server.log };
}

test('Auth0', async () => {
  const { signIn, nameBy, log } = await follow('Auth0', { '/.well-known/jwks.json': RSA_JWKS });
  const action = {};
  new Function('exports', blockOf('Auth0', 'js'))(action);
  async function idToken(id: string, user: object, changes = {}) {
    const email = `${id}@example.com`;
    const claims = { iss: 'https://my-tenant.eu.auth0.com/', aud: 'my-client-id', sub: `auth0|${id}`, sid: 's' };
    const setCustomClaim = (name, value) => Object.assign(claims, { [name]: value });
    await action.onExecutePostLogin({ user: { email, ...user } }, { idToken: { setCustomClaim } });
    return sign({ ...claims, nickname: id, name: email, email, email_verified: false, ...changes });
  }
  expect(await nameBy(idToken('ada', { user_metadata: { player_name: 'Countess' } }))).toBe('Countess');
  expect(await nameBy(idToken('bo', { username: 'bobcat' }))).toBe('bobcat');
  expect(await nameBy(idToken('cy', {}))).toMatch(UNNAMED);
  await expect(signIn(idToken('ada', {}, { aud: 'another-client' }))).rejects.toMatchObject(REFUSED);
  expect(log()).toContain('its audience ("aud") is "another-client", and jwtAudience is "my-client-id"');
  expect(log()).not.toContain('@example.com');
});

const CLERK_KEYS = { '/.well-known/jwks.json': RSA_JWKS };
const clerkToken = (changes = {}) =>
  sign({
    ...{ iss: 'https://my-app.clerk.accounts.dev', azp: 'https://game.example.com', sub: 'user_2a', sid: 'sess_2b' },
    ...{ v: 2, fva: [7, -1], nbf: Math.floor(Date.now() / 1000) - 10 },
    ...JSON.parse(blockOf('Clerk', 'json').replace('{{user.username}}', 'ada')),
    ...changes,
  });

test('Clerk', async () => {
  const { signIn, nameBy } = await follow('Clerk', CLERK_KEYS);
  expect(await nameBy(clerkToken())).toBe('ada');
  expect(await nameBy(clerkToken({ sub: 'user_3c', azp: 'http://localhost:5173', username: null }))).toMatch(UNNAMED);
  for (const azp of ['https://shop.example.com', undefined, ['https://game.example.com']])
    await expect(signIn(clerkToken({ azp }))).rejects.toMatchObject(REFUSED);
});

test('Clerk in a native app', async () => {
  const changes = { jwtAudience: 'my-game', jwtAuthorizedParties: undefined };
  const { signIn, nameBy, log } = await follow('Clerk', CLERK_KEYS, { changes });
  expect(await nameBy(clerkToken({ azp: undefined, aud: 'my-game' }))).toBe('ada');
  await expect(signIn(clerkToken())).rejects.toMatchObject(REFUSED);
  expect(log()).toContain(
    '("aud") is missing, and jwtAudience is "my-game". To check its "azp" instead, use jwtAuthorizedParties',
  );
});

test('Firebase', async (context) => {
  const certificateOf = ({ privateKey }) => {
    const path = join(scratchFolder(), 'key.pem');
    writeFileSync(path, privateKey.export({ type: 'pkcs8', format: 'pem' }));
    const args = ['req', '-x509', '-subj', '/CN=securetoken', '-key', path];
    return execFileSync(needProgram(context, 'openssl'), args, { encoding: 'utf8' });
  };
  const other = generateKeyPairSync('rsa', { modulusLength: 2048 });
  const { signIn, nameBy } = await follow('Firebase', {
    '/robot/v1/metadata/x509/securetoken@system.gserviceaccount.com': {
      'key-0': certificateOf(other),
      'key-1': certificateOf(rsa),
    },
  });
  const claims = (sub: string, more = {}, project = 'my-project') => ({
    ...{ iss: `https://securetoken.google.com/${project}`, aud: project, sub, user_id: sub, auth_time: 1 },
    ...{ firebase: { identities: {}, sign_in_provider: 'password' }, ...more },
  });
  expect(await nameBy(sign(claims('u1', { name: 'Ada', email: 'ada@example.com' })))).toBe('Ada');
  expect(await nameBy(sign(claims('u2', { phone_number: '+12025550100' })))).toMatch(UNNAMED);
  await expect(signIn(sign(claims('u1', {}, 'their-project')))).rejects.toMatchObject(REFUSED);
  await expect(signIn(sign(claims('u1'), other.privateKey))).rejects.toMatchObject(REFUSED);
});

const SECRET = 'the legacy secret of a Supabase project';
const WITH_SECRET = [Buffer.from(SECRET), 'HS256'];
const WITH_KEY = [ec.privateKey, 'ES256'];

test.for([
  ['Supabase', {}, WITH_KEY, WITH_SECRET, '"HS256", which needs jwtSecret'],
  [
    'Supabase with a shared secret',
    { TICKWELL_JWT_SECRET: SECRET },
    WITH_SECRET,
    WITH_KEY,
    '"ES256", which needs jwtJwksUrl',
  ],
])('%s', async ([recipe, variables, signer, otherSigner, logged]) => {
  const keys = [{ ...jwkOf(ec, 'ES256'), key_ops: ['verify'], ext: true }];
  const { signIn, nameBy, log } = await follow(recipe, { '/auth/v1/.well-known/jwks.json': { keys } }, { variables });
  const claims = (sub: string, user_metadata: object) => ({
    ...{ iss: 'https://my-project.supabase.co/auth/v1', aud: 'authenticated', role: 'authenticated', aal: 'aal1' },
    ...{ sub, email: `${sub}@example.com`, phone: '', is_anonymous: false, user_metadata },
  });
  expect(await nameBy(sign(claims('a', { name: 'Ada Lovelace', user_name: 'ada' }), ...signer))).toBe('ada');
  expect(await nameBy(sign(claims('b', { name: 'Bo' }), ...signer))).toBe('Bo');
  expect(await nameBy(sign(claims('c', { email: 'c@example.com' }), ...signer))).toMatch(UNNAMED);
  for (const role of ['anon', 'service_role'])
    await expect(signIn(sign({ iss: 'supabase', ref: 'my-project', role }, ...signer))).rejects.toMatchObject(REFUSED);
  await expect(signIn(sign(claims('a', {}), ...otherSigner))).rejects.toMatchObject(REFUSED);
  expect(log()).toContain(`its algorithm is ${logged}`);
});
