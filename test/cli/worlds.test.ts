import { expect, test } from 'vitest';
import { LASTING_GAMES } from '../fixtures/lasting-games/index.js';
import { scratchFolder, serverHere, sessionOn, tickwell } from '../support/process/servers.js';
import { until } from '../support/until.js';

/** A server, and `run`, which gives it a command as a shell would. */
async function shell() {
  const server = await serverHere({ games: [LASTING_GAMES], sleepSeconds: 1, gateways: 0 });
  const run = (command: string, ...args: string[]) => tickwell(command, '--data', server.data, ...args).exited;
  const printed = async (command: string, ...args: string[]) => {
    const { code, stdout, stderr } = await run(command, ...args);
    expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
    return stdout.trimEnd();
  };
  return { server, run, printed };
}

test('run, send, worlds and kill name a world by its game and its key', async () => {
  const { server, printed } = await shell();
  const key = 'гильдия 7/east';
  const started = await printed('run', 'vault', '--key', key, '--options', '{"rate": 4}');
  const [{ id, invite, options }] = await server.worlds({ game: 'vault' });
  expect([started, options]).toEqual([`World ${id} (vault/${key}) runs. Its invite is ${invite}`, { rate: 4 }]);
  expect(
    await Promise.all([
      printed('run', 'vault', '--key', key),
      printed('send', `vault/${key}`, 'alarm', '{"inMs": 86400000, "label": "dawn"}'),
    ]),
  ).toEqual([started, `World ${id} has taken alarm`]);

  const session = await sessionOn(server);
  const seat = await session.play('letters', { key: 'mine' });
  await until(async () => (await server.worlds({ game: 'vault' }))[0].asleep);
  const [all, none] = await Promise.all([printed('worlds'), printed('worlds', 'cave')]);
  const rows = all.split('\n').map((line) => line.trim().split(/ {2,}/));
  expect([rows[0], ...rows.slice(3)]).toEqual([
    ['ID', 'GAME', 'PLAYERS', 'MAKER', 'STATE', 'KEY'],
    [`${id}`, 'vault', '0', expect.stringMatching(/^asleep until \d{4}-/), key],
    [`${seat.world}`, 'letters', '1', `#${session.account.id}`, 'awake', 'mine'],
  ]);
  expect(none).toBe('There is no world');

  expect(await Promise.all([printed('kill', `vault/${key}`), printed('kill', `${seat.world}`)])).toEqual([
    `World ${id} is killed`,
    `World ${seat.world} is killed`,
  ]);
  expect(await seat.closed).toMatchObject({ code: 'killed' });
  expect((await server.worlds()).map(({ game }) => game)).toEqual(['inn', 'inn']);
  expect(server.log()).toContain(`killed world ${id}`);
});

test('save and saved reach a member by name and a guest by id, seated or not', async () => {
  const { server, printed } = await shell();
  const [member, guest] = [await sessionOn(server), await sessionOn(server)];
  await member.register('Zoë B', 'secret');
  const seat = await guest.play('inn');
  const changed = await Promise.all([
    printed('save', 'inn', 'zoë b', '{"trips": 3}'),
    printed('save', 'inn', `#${guest.account.id}`, '{"gold": 500}'),
  ]);
  expect(changed.map((text) => JSON.parse(text))).toEqual([
    { gold: 100, trips: 3 },
    { gold: 500, trips: 0 },
  ]);
  await seat.send('deposit', { key: 'savings', gold: 20 }, { stored: true });
  expect(JSON.parse(await printed('saved', 'cave', `#${guest.account.id}`))).toEqual({ gold: 480, trips: 0 });
});

test('bad input exits with 1, says why, and changes nothing', async () => {
  const { server, run } = await shell();
  await server.run('vault', { key: 'a' });
  const cases = [
    [['run', 'attic'], 'Unknown game id attic'],
    [['run', 'vault', '--key', ' '], 'one line of text'],
    [['run', 'vault', '--key', 'b', '--options', '{"rate": "high"}'], 'rate'],
    [['kill', 'vault'], 'a game and a key, as in bank/guild-7'],
    [['send', 'vault/b', 'close'], 'The game vault has no world with the key "b"'],
    [['send', 'vault/a', 'deposit', '{"gold": 13}'], 'Unlucky'],
    [['saved', 'vault', 'mario'], 'The game vault has no saved data'],
    [['saved', 'inn', '#99'], 'Unknown account 99'],
    [['save', 'inn', 'mario', '[5]'], 'It must be a JSON object'],
    [['save', 'inn', 'mario', '{"gold": 5, "silver": 1}'], 'silver'],
  ];
  const results = await Promise.all(cases.map(([args]) => run(...args)));
  expect(results).toMatchObject(
    cases.map(([, why]) => ({ code: 1, stdout: '', stderr: expect.stringContaining(why) })),
  );
  expect(await server.worlds({ game: 'vault' })).toMatchObject([{ key: 'a' }]);
  expect(await server.saved('inn', 'mario')).toEqual({ gold: 100, trips: 0 });
});

test('with no server on the data folder, a command says so', async () => {
  const { code, stderr } = await tickwell('worlds', '--data', scratchFolder()).exited;
  expect({ code, stderr }).toEqual({ code: 1, stderr: expect.stringMatching(/no server/i) });
});
