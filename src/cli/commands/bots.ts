import { type Command, InvalidArgumentError, Option } from 'commander';
import { wholeNumber } from '../arguments.js';
import { urlOption } from '../reach-server.js';

function upTo(max: number): (text: string) => number {
  return (text) => {
    const number = wholeNumber(text);
    if (number >= 1 && number <= max) return number;
    throw new InvalidArgumentError(`It must be from 1 to ${max}.`);
  };
}

export function addBotsCommand(program: Command): void {
  program
    .command('bots')
    .description("put a server under load with a game's bot, and report how it fared")
    .argument('<game>', "a built-in game's id, or a game's path")
    .addOption(urlOption())
    .option('--count <n>', 'how many clients', upTo(20_000), 10)
    .option(
      '--thinkers <n>',
      'how many of them run the bot, while the rest copy them (default: all, or 20 of over 200)',
      upTo(20_000),
    )
    .option('--seconds <s>', 'how long to measure, once all have joined', upTo(86_400), 10)
    .addOption(new Option('--link <link>', 'the way that play takes').choices(['ws', 'udp']).default('ws'))
    .option('--json', 'print the report as JSON')
    .action(async (game, flags) => (await import('../bots/run.js')).runBots(game, flags));
}
