import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished, type TestContext } from 'vitest';
import { needProgram } from '../process/programs.js';
import { CLI, scratchFolder } from '../process/servers.js';
import { until } from '../until.js';

const quoted = (word: string) => `'${word.replaceAll("'", `'\\''`)}'`;

/** A terminal with a shell in it, on a tmux server of its own. It is closed when the test ends. */
export async function terminal(context: TestContext) {
  const [program, bash] = [needProgram(context, 'tmux'), needProgram(context, 'bash')];
  const folder = scratchFolder();
  const file = (name: string) => join(folder, name);
  const tmux = (...args: string[]) =>
    execFileSync(program, ['-u', '-f', '/dev/null', '-S', file('tmux'), ...args], { encoding: 'utf8' });
  let isOpen = true;
  const close = () => {
    if (isOpen) tmux('kill-server');
    isOpen = false;
  };
  tmux('new-session', '-d', '-x', '80', '-y', '24', 'env', 'PS1=ready>', 'HISTFILE=', bash, '--norc', '--noediting');
  onTestFinished(close);

  const text = () => tmux('capture-pane', '-p', '-J');
  const press = (...keys: string[]) => void tmux('send-keys', ...keys);
  const type = (line: string) => void tmux('send-keys', '-l', `${line}\r`);
  /** Waits until the screen shows this, and returns the screen. */
  const shows = (wanted: string | RegExp) =>
    until(() => {
      const screen = text();
      return (typeof wanted === 'string' ? screen.includes(wanted) : wanted.test(screen)) && screen;
    }).catch(() => Promise.reject(new Error(`The screen never showed ${wanted}:\n${text()}`)));
  await shows('ready>');

  return {
    text,
    press,
    type,
    shows,
    close,
    resize: (columns: number, rows: number) => void tmux('resize-window', '-x', `${columns}`, '-y', `${rows}`),
    /** The terminal's modes, as a program has set them. */
    modes() {
      const [device, ...flags] = tmux('display', '-p', '#{pane_tty} #{alternate_on} #{cursor_flag} #{wrap_flag}')
        .trim()
        .split(' ');
      const [alternate, cursor, wrap] = flags.map((flag) => flag === '1');
      const settings = execFileSync('sh', ['-c', 'stty -a < "$0"', device], { encoding: 'utf8' }).split(/\s+/);
      return { alternate, cursor, wrap, echo: settings.includes('echo'), lines: settings.includes('icanon') };
    },
    /** Runs `tickwell` from a script that outlives it and mends nothing, as a shell would after a signal. */
    tickwell(...args: string[]) {
      writeFileSync(file('code'), '');
      writeFileSync(
        file('run'),
        `trap : HUP INT
        sh -c 'echo $$ > "$0"; exec "$@"' ${[file('pid'), process.execPath, CLI, ...args].map(quoted).join(' ')}
        echo $? > ${quoted(file('code'))}
        echo Exited`,
      );
      type(`sh ${quoted(file('run'))}`);
      return {
        signal: (name: NodeJS.Signals) => process.kill(Number(readFileSync(file('pid'), 'utf8')), name),
        exitCode: async () => Number(await until(() => readFileSync(file('code'), 'utf8'))),
      };
    },
  };
}

export const USUAL_MODES = { alternate: false, cursor: true, wrap: true, echo: true, lines: true };
export const PLAYING_MODES = { alternate: true, cursor: false, wrap: false, echo: false, lines: false };
