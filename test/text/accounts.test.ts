import { expect, test } from 'vitest';
import { connect } from '../../src/client/node.js';
import { tcpClient } from '../support/clients/text-clients.js';
import { serverHere, sessionOn } from '../support/process/servers.js';
import { sharedServer } from '../support/process/shared-server.js';

const server = sharedServer({ games: ['rps'] });
const alone = async (line: string, on = server) => (await tcpClient(on)).ask(line);
const FAILED = 'err Authentication_failed';

test.for(['auth', 'register'])('%s checks the session, then the name, then the password', async (command) => {
  const client = await tcpClient(server);
  expect(await client.ask(command)).toBe('err Missing_username_and_password');
  expect(await client.ask(`${command} mario`)).toBe('err Missing_password');
  expect(await client.ask('auth mario Its-aMe')).toBe('ok');
  expect(await client.ask(command)).toBe('err Already_authenticated');
  expect(await client.ask(`${command} luigi OkeyDokey`)).toBe('err Already_authenticated');
});

test.for(['mario its-ame', 'Mario Its-aMe', 'mario OkeyDokey', 'nobody Its-aMe', '_ _', 'Guest_1 x'])(
  'auth %s fails, and leaves the session signed out',
  async (given) => {
    const client = await tcpClient(server);
    expect(await client.ask(`auth ${given}`)).toBe(FAILED);
    expect(await client.ask('run rps')).toBe('err Permission_denied');
  },
);

test.for(['mario Its-aMe', 'luigi OkeyDokey', 'michelangelo cowabunga'])('the demo has %s', async (given) => {
  expect(await alone(`auth ${given}`)).toBe('ok');
});

test('without the demo its accounts and their tokens are refused, while other accounts last', async () => {
  const demo = await serverHere({ games: [] });
  const mario = await sessionOn(demo);
  await mario.signIn('mario', 'Its-aMe');
  await alone('register peach toadstool', demo);
  await demo.close();
  const plain = await serverHere({ games: [], demo: false, data: demo.data });
  expect(await alone('auth mario Its-aMe', plain)).toBe(FAILED);
  await expect(connect(plain.url, { token: mario.token })).rejects.toMatchObject({ code: 'authentication-failed' });
  expect(await alone('auth peach toadstool', plain)).toBe('ok');
});

test('the demo never takes over a real account of the same name', async () => {
  const plain = await serverHere({ games: [], demo: false });
  expect(await alone('auth mario Its-aMe', plain)).toBe(FAILED);
  expect(await alone('register mario mine', plain)).toBe('ok');
  await plain.close();
  const demo = await serverHere({ games: [], data: plain.data });
  expect(await alone('auth mario Its-aMe', demo)).toBe(FAILED);
  expect(await alone('auth mario mine', demo)).toBe('ok');
  expect(demo.log()).toContain('The demo account mario is not added');
});

test.for([
  ['Иван', 'пароль'],
  ['李小龍', '密碼'],
  ['محمد', 'كلمة_السر'],
  ['👩‍👩‍👧', '🔑🔑'],
  ['Ann_Lee', '_two__spaces_'],
  ['🐍'.repeat(32), '🔑'.repeat(128)],
])('register %s signs in, then and later, on either wire', async ([name, password]) => {
  const client = await tcpClient(server);
  expect(await client.ask(`register ${name} ${password}`)).toBe('ok');
  expect(await client.ask('run rps')).toMatch(/^world \d+$/);
  expect(await alone(`auth ${name} ${password}`)).toBe('ok');
  const [spacedName, spacedPassword] = [name, password].map((text) => text.replaceAll('_', ' '));
  expect(await (await sessionOn(server)).signIn(spacedName, spacedPassword)).toMatchObject({ name: spacedName });
});

test.for([
  ['Mary Jane', 'correct horse battery'],
  ['snake_case', 'under_score and space'],
  ['_edged_', 'semi;colon;'],
  ['wide gap', 'a\u3000b\u00a0c\u2028d\ufeffe'],
  ['  padded ', ' padded '],
  ['Zoe\u0308', 'cafe\u0301'],
])('%j, made through the SDK, signs in over text', async ([name, password]) => {
  await (await sessionOn(server)).register(name, password);
  const [typedName, typedPassword] = [name, password].map((text) => text.replace(/[\s;]/g, '_'));
  expect(await alone(`auth ${typedName} ${typedPassword}`)).toBe('ok');
  expect(await alone(`auth ${typedName} ${typedPassword}`.normalize('NFC'))).toBe('ok');
});

test.for([';', '\u037e', '\t', '\n', '\u00a0', '\u3000', '\u2028', '\ufeff', '\0', '\ud800'])(
  'the SDK makes no name with %j, which could not be typed in a line',
  async (character) => {
    const session = await sessionOn(server);
    await expect(session.register(`a${character}b`, 'secret')).rejects.toMatchObject({ code: 'invalid-credentials' });
  },
);

test.for(['\t', '\n', '\0', '\ud800'])('nor a password with %j', async (character) => {
  const session = await sessionOn(server);
  await expect(session.register('ab', `a${character}b`)).rejects.toMatchObject({ code: 'invalid-credentials' });
});

test('auth minds the case of a name that was kept with its underscore', async () => {
  await (await sessionOn(server)).register('Dark_Knight', 'secret');
  expect([await alone('auth dark_knight secret'), await alone('auth Dark_Knight secret')]).toEqual([FAILED, 'ok']);
});

test.for([
  ['Daisy', 'dAISY'],
  ['Ren\u00e9', 'Rene\u0301'],
  ['Straße', 'STRASSE'],
  ['ΟΔΥΣΣΕΥΣ', 'οδυσσευς'],
  ['wide', 'ｗｉｄｅ'],
  ['ghost', 'gh\u200bost'],
  ['a_gap', '_a__gap'],
])('once %s is taken, so is %s', async ([name, twin]) => {
  expect(await alone(`register ${name} first`)).toBe('ok');
  expect(await alone(`register ${twin} second`)).toBe('err Name_is_taken');
  expect(await alone(`auth ${name} second`)).toBe(FAILED);
});

test('of many who register one name at once, one gets it', async () => {
  const replies = await Promise.all([1, 2, 3, 4].map((i) => alone(`register rush password${i}`)));
  expect(replies.toSorted()).toEqual([...Array(3).fill('err Name_is_taken'), 'ok']);
});

test.for([
  ['__ secret', 'Name_is_empty'],
  ['\u200b secret', 'Name_is_empty'],
  [`${'n'.repeat(33)} secret`, 'Name_is_longer_than_32_characters'],
  ['a\u001bb secret', 'Name_has_a_semicolon_or_a_control_character'],
  ['a\u202eb secret', 'Name_has_a_semicolon_or_a_control_character'],
  ['GUEST_7 secret', 'Name_is_kept_for_guests'],
  [`fine ${'p'.repeat(129)}`, 'Password_is_longer_than_128_characters'],
  ['fine a\u0007b', 'Password_has_a_semicolon_or_a_control_character'],
])('register %j names the cause', async ([given, error]) => {
  expect(await alone(`register ${given}`)).toBe(`err ${error}`);
});

test('bytes that are not UTF-8 make no account, since any other such bytes would open it', async () => {
  const client = await tcpClient(server);
  client.socket.write('register Andr\u00e9 secret\nregister latin \u00e9\u00e8\u00ea\n', 'latin1');
  expect(await client.take(2)).toEqual(['err Name_is_not_valid_UTF-8', 'err Password_is_not_valid_UTF-8']);
});
