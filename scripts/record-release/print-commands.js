// Prints as JSON the commands, arguments and flags that a `tickwell` program gives its parser. No command is run.
// Usage: node print-commands.js <checkout>/dist/cli/main.js
import { createRequire } from 'node:module';
import { pathToFileURL } from 'node:url';

const main = process.argv[2];
const { Command } = createRequire(main)('commander');

function flagOf({ required, optional, mandatory, short, argChoices }) {
  return { takesValue: required || optional, mandatory, short, choices: argChoices };
}

function describe(command, path) {
  const own = {
    arguments: command.registeredArguments.map(({ required, variadic, argChoices }) => ({
      required,
      variadic,
      choices: argChoices,
    })),
    flags: Object.fromEntries(command.options.map((option) => [option.long, flagOf(option)])),
  };
  const below = command.commands.flatMap((child) =>
    [child.name(), ...child.aliases()].flatMap((name) => describe(child, `${path} ${name}`)),
  );
  return [[path, own], ...below];
}

Command.prototype.parseAsync = async function () {
  console.log(JSON.stringify(Object.fromEntries(describe(this, 'tickwell'))));
};
await import(pathToFileURL(main).href);
