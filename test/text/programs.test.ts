import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, onTestFinished, test } from 'vitest';
import { needProgram } from '../support/process/programs.js';
import { serverProcess } from '../support/process/servers.js';
import { until } from '../support/until.js';

const TRANSCRIPT = [
  ['games', 'game rps;Rock_Paper_Scissors;A_game_of_Rock_Paper_Scissors_against_the_machine'],
  ['run rps', 'err Permission_denied'],
  ['auth mario Its-aMe', 'ok'],
  ['run rps', 'world 1'],
  ['worlds', 'world 1;rps'],
  ['kill 1', 'ok'],
  ['worlds', 'err No_worlds_running'],
  ['quit', 'ok'],
];

/** Runs a program against the server, as someone at a terminal would. */
function terminal(program: string, { port }, ...flags: string[]) {
  const child = spawn(program, [...flags, '127.0.0.1', String(port)], { stdio: ['pipe', 'pipe', 'ignore'] });
  const exited = once(child, 'close');
  onTestFinished(async () => {
    child.kill();
    await exited;
  });
  let screen = '';
  child.stdout.setEncoding('utf8').on('data', (text) => {
    screen += text.replaceAll('\r', '');
  });
  const type = (line: string) => child.stdin.write(`${line}\n`);
  /** Waits for the pattern, and returns the screen up to its end, which is then cleared. */
  async function read(pattern = /\n/) {
    const { index, 0: found } = await until(() => pattern.exec(screen));
    const text = screen.slice(0, index + found.length);
    screen = screen.slice(text.length);
    return text;
  }
  return {
    type,
    read,
    ask(line: string) {
      type(line);
      return read();
    },
  };
}

test.for(['nc', 'telnet'])('%s reproduces the transcript', async (name, context) => {
  const lobby = terminal(needProgram(context, name), await serverProcess('--games', 'rps'));
  expect(await lobby.read(/id \d+\n/)).toMatch(/^id 1\n$/m);
  for (const [command, reply] of TRANSCRIPT) expect(await lobby.ask(command)).toBe(`${reply}\n`);
});

test('nc -u plays Rock Paper Scissors in a world that it has joined', async (context) => {
  const nc = needProgram(context, 'nc');
  const server = await serverProcess('--games', 'rps');
  const [lobby, play] = [terminal(nc, server), terminal(nc, server, '-u')];
  await lobby.read();
  play.type('1');
  await until(() => server.log().includes('is bound'));
  await lobby.ask('auth luigi OkeyDokey');
  await lobby.ask('run rps');
  expect(await lobby.ask('join 1')).toBe('ok\n');
  play.type('rps');
  for (const hand of 'rps') expect(await play.read()).toMatch(new RegExp(`^[rps]${hand} (Tie!|score: \\d-\\d)\n$`));
  lobby.type('quit');
  expect(await play.read()).toBe('Nice playing with you. Bye!\n');
});

test('nc -u plays Snake in a practice world', async (context) => {
  const nc = needProgram(context, 'nc');
  const server = await serverProcess('--games', 'rps,snake', '--practice', 'snake');
  await terminal(nc, server).read();
  const play = terminal(nc, server, '-u');
  play.type('1\n1 down');
  const boards = await play.read(/\*[^*]{41}\*[^*]{41}\*[\s\S]*?\+{41}\n/);
  expect(boards).toMatch(/^(\+{41}\n(\+[ *$]{39}\+\n){19}\+{41}\n)+$/);
});
