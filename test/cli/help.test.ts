import { Command } from 'commander';
import { describe, expect, test } from 'vitest';
import { addDevCommand } from '../../src/cli/commands/dev.js';
import { addServeCommand } from '../../src/cli/commands/serve.js';
import { fileKeyOf } from '../../src/server/settings/define.js';
import { SETTINGS } from '../../src/server/settings/settings.js';

/** What a command line that starts no server prints on a terminal of 80 columns, and its exit code. */
function run(...args: string[]): { text: string; exitCode?: number } {
  let text = '';
  const write = (more: string): void => void (text += more);
  const program = new Command('tickwell')
    .exitOverride()
    .configureOutput({ writeOut: write, writeErr: write, getOutHelpWidth: () => 80 });
  addServeCommand(program);
  addDevCommand(program);
  try {
    program.parse(args, { from: 'user' });
  } catch (error) {
    return { text, exitCode: (error as { exitCode?: number }).exitCode };
  }
  throw new Error('The command has run');
}

/** The flags in a help text, each behind its heading, as in `Network: --host`. */
function flagsIn(help: string): string[] {
  return help.split('\n\n').flatMap((part) => {
    const [heading] = part.split('\n');
    return Array.from(part.matchAll(/^ {2}(?:-\w, )?--(?:no-)?([\w-]+)/gm), ([, name]) => `${heading} --${name}`);
  });
}

describe.for(['serve', 'dev'])('tickwell %s', (name) => {
  test('--help shows the common flags under headings, and says how to see the rest', () => {
    const { text, exitCode } = run(name, '--help');
    const [flags, all] = [flagsIn(text), flagsIn(run(name, '--help-all').text)];
    expect(exitCode).toBe(0);
    expect(flags.length).toBeLessThanOrEqual(25);
    expect(flags).toEqual(expect.arrayContaining(['Games and data: --games', 'Network: --webrtc', 'Testing: --lag']));
    expect(text).not.toContain('Cluster:');
    expect(text.split('\n').slice(-2)).toEqual([
      `To see the other ${all.length - flags.length} flags, run: tickwell ${name} --help-all`,
      '',
    ]);
  });

  test('--help-all shows every setting once, under its heading', () => {
    const { text, exitCode } = run(name, '--help-all');
    expect(exitCode).toBe(0);
    expect(flagsIn(text)).toEqual([
      ...['config', 'help-all', 'help'].map((flag) => `Options: --${flag}`),
      ...Object.entries(SETTINGS).map(([key, { heading }]) => `${heading}: --${fileKeyOf(key)}`),
    ]);
    expect(text).not.toContain('To see the other');
  });

  test.for(['--help', '--help-all'])('%s fits the terminal', (flag) => {
    expect(run(name, flag).text).not.toMatch(/^.{81}/m);
  });

  test('a misspelt flag that --help leaves out still gets a suggestion', () => {
    expect(run(name, '--stuk-ms', '100').text).toContain('Did you mean --stuck-ms?');
  });
});

test('the help of dev gives the defaults that dev uses', () => {
  const text = run('dev', '--help-all').text.replace(/\s+/g, ' ');
  expect(text).toMatch(/--log-format [^(]+\(default: "text"\)/);
  expect(text).toMatch(/--pause-seconds [^(]+\(default: 86400\)/);
});
