import { type Command, Option } from 'commander';
import { printable } from '../server/log/console-log.js';
import { fileKeyOf, flagOf, type SettingGroup, type ValuesOf } from '../server/settings/define.js';
import { checkGroup, STORAGE } from '../server/settings/settings.js';
import { type Gathered, gatherSettings } from '../server/settings/sources.js';

/** Gives a command `--config`, and a flag for each setting of a group. */
export function withSettings(command: Command, group: SettingGroup): Command {
  command.option('--config <file>', 'a TOML file of settings, which TICKWELL_* variables and flags override');
  for (const [key, { takes, help, schema }] of Object.entries(group)) {
    const byDefault = schema.safeParse(undefined).data;
    if (takes) {
      const option = new Option(`${flagOf(key)} ${takes}`, help);
      command.addOption(option.default(Array.isArray(byDefault) ? byDefault.join() || undefined : byDefault));
    } else {
      // The flag that restates the default is only for overriding a variable or the file.
      command.addOption(new Option(flagOf(key), help).hideHelp(byDefault === true));
      command.addOption(new Option(`--no-${fileKeyOf(key)}`, help).hideHelp(byDefault !== true));
    }
  }
  return command;
}

export function gatherFor(command: Command, group: SettingGroup): Gathered {
  const typed = Object.entries(command.opts()).filter(([key]) => command.getOptionValueSource(key) === 'cli');
  return gatherSettings(group, Object.fromEntries(typed), process.env);
}

/** The settings of a command that was made `withSettings`, from its flags, the variables and the config file. */
export function settingsOf<Group extends SettingGroup>(command: Command, group: Group): ValuesOf<Group> {
  const { values, nameOf, warnings } = gatherFor(command, group);
  for (const warning of warnings) console.error(`Warning: ${printable(warning)}`);
  return checkGroup(group, values, nameOf);
}

export type Storage = ValuesOf<typeof STORAGE>;

/** For a command that must find the server or its data, as `serve` was told to keep them. */
export const withStorage = (command: Command): Command => withSettings(command, STORAGE);
export const storageOf = (command: Command): Storage => settingsOf(command, STORAGE);
