import { type Command, Help, Option } from 'commander';
import { printable } from '../server/log/console-log.js';
import { fileKeyOf, flagOf, type SettingGroup, type ValuesOf } from '../server/settings/define.js';
import { checkGroup, STORAGE } from '../server/settings/settings.js';
import { type Gathered, gatherSettings } from '../server/settings/sources.js';

/** Commander's heading for flags that have none. */
const GENERAL = 'Options:';

/** Gives a command `--config`, and a flag for each setting of a group. */
export function withSettings(command: Command, group: SettingGroup): Command {
  command.option('--config <file>', 'read settings from this TOML file');
  for (const [key, { takes, help, schema, heading }] of Object.entries(group)) {
    if (heading) command.optionsGroup(`${heading}:`);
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

/**
 * Leaves all but the common settings out of `--help`, and adds `--help-all`. The other flags are not hidden, since
 * commander suggests no hidden flag for a misspelt one.
 */
export function withShortHelp(command: Command, group: SettingGroup): Command {
  const isUncommon = (option: Option): boolean =>
    option.attributeName() in group && !group[option.attributeName()].common;
  const formatHelp = (_command: Command, helper: Help): string => {
    const all = helper.visibleOptions(command);
    const shown = all.filter((option) => !isUncommon(option));
    helper.visibleOptions = () => shown;
    const ending = `To see the other ${all.length - shown.length} flags, run: tickwell ${command.name()} --help-all`;
    return `${Help.prototype.formatHelp.call(helper, command, helper)}\n${ending}\n`;
  };
  return command
    .configureHelp({ formatHelp })
    .addHelpOption(new Option('-h, --help', 'show the common flags').helpGroup(GENERAL))
    .addOption(new Option('--help-all', 'show every flag').helpGroup(GENERAL))
    .on('option:help-all', () => command.configureHelp({}).help());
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
