import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { CHECKOUT, CLI, node, scratchFolder } from './checkout.js';
import { RELEASES } from './releases.js';

interface Parameter {
  readonly required?: boolean;
  readonly mandatory?: boolean;
  readonly variadic?: boolean;
  readonly takesValue?: boolean;
  readonly short?: string;
  readonly choices?: string[];
}
type Commands = Record<string, { arguments: Parameter[]; flags: Record<string, Parameter> }>;

const isNeeded = (parameter?: Parameter) => parameter?.required || parameter?.mandatory;

/** Why a command line that gave the old argument or flag, or left it out, is no longer understood. */
function faultOf(old: Parameter | undefined, now: Parameter | undefined) {
  if (isNeeded(now) && !isNeeded(old)) return 'must now be given';
  if (!old) return undefined;
  if (!now) return 'is gone';
  if (old.takesValue !== now.takesValue || (old.variadic && !now.variadic)) return 'takes another number of values';
  if (old.short && old.short !== now.short) return `has lost ${old.short}`;
  if (now.choices && !old.choices?.every((choice) => now.choices.includes(choice))) return 'has fewer choices';
}

function faultsOf(old: Commands, today: Commands) {
  return Object.keys(old).flatMap((command) => {
    if (!today[command]) return `${command} is gone`;
    const [before, now] = [old, today].map((all) => ({ ...all[command].arguments, ...all[command].flags }));
    return Object.keys({ ...before, ...now }).flatMap((name) => {
      const fault = faultOf(before[name], now[name]);
      return fault ? `${command}: ${name.startsWith('-') ? name : `argument ${Number(name) + 1}`} ${fault}` : [];
    });
  });
}

describe.for(RELEASES)('the CLI of $name', (release) => {
  test('still has every command, argument and flag', async () => {
    const { stdout } = await node([join(CHECKOUT, 'scripts/record-release/print-commands.js'), CLI]);
    expect(faultsOf(release.json('commands.json'), JSON.parse(stdout))).toEqual([]);
  });

  test('still knows every variable, and every key of the config file', async () => {
    const { variables, fileKeys } = release.json('settings.json');
    const config = join(scratchFolder(), 'tickwell.toml');
    writeFileSync(config, fileKeys.map((key: string) => `${key} = "1"\n`).join(''));
    const env = Object.fromEntries([...variables, 'TICKWELL_NEVER_A_SETTING'].map((name) => [name, '1']));
    // All names are looked up before any value is checked, and the empty --data then ends the command.
    const flags = ['--config', config, '--data', '', '--database', ''];
    const { stderr } = await node([CLI, 'replay', ...flags], env).catch((failure) => failure);
    expect(stderr.trim().split('\n')).toEqual([
      expect.stringContaining('TICKWELL_NEVER_A_SETTING is not a setting'),
      expect.stringContaining('--data must not be empty'),
    ]);
  });
});
