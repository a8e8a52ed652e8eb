import { fstatSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { isatty } from 'node:tty';
import { setFlagsFromString } from 'node:v8';
import type { Command } from 'commander';
import { systemClock } from '../../base/clock.js';
import { closeHungUpAtExit } from '../../base/hung-up-terminal.js';
import type { Log } from '../../base/log.js';
import { VERSION } from '../../base/package-paths.js';
import type { Server } from '../../server/control/commands.js';
import { withLocation } from '../../server/log/console-log.js';
import { secretHider } from '../../server/log/redact.js';
import type { NameOf } from '../../server/settings/define.js';
import { checkSettings, SETTINGS, type Settings, StartError } from '../../server/settings/settings.js';
import type { Gathered } from '../../server/settings/sources.js';
import { gatherFor, withSettings, withShortHelp } from '../setting-flags.js';

/** Sockets are about half of a busy server's work. */
const GATEWAYS = Math.max(1, Math.min(8, Math.floor(availableParallelism() / 2)));

/** The name comes with the first line of the log, so that a server which cannot start prints only why. */
function namedFirst(log: Log): Log {
  let named = false;
  const afterName = (write: Log['error']) => (message: string, detail?: string) => {
    if (!named) log.info(`Tickwell ${VERSION}`);
    named = true;
    write(message, detail);
  };
  return { ...log, info: afterName(log.info), warn: afterName(log.warn), error: afterName(log.error) };
}

/** Whether SIGHUP will mean that a terminal has closed. This must be asked first, since a closed one is no terminal. */
function isOnTerminal(): boolean {
  if (process.platform === 'win32' || isatty(1) || isatty(2)) return true;
  // `nohup` takes all three streams off the terminal on Linux. Elsewhere it leaves the input, and writes to a file.
  return isatty(0) && (process.platform === 'linux' || fstatSync(1).isFIFO());
}

/** Runs a server until a signal stops it. */
export async function runServer(
  { values, nameOf, warnings }: Gathered,
  start: (settings: Settings, log: Log, nameOf: NameOf) => Promise<Server>,
  onHangUp: 'reload' | 'stop',
): Promise<void> {
  const settings = checkSettings(values, nameOf);
  // A reader of the log that goes away, or a full disk under it, must not take the games down.
  for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});
  closeHungUpAtExit();
  const { serverLog } = await import('../../server/log/server-log.js');
  const log = namedFirst(await serverLog(settings));
  for (const warning of warnings) log.warn(warning);
  const starting = start(settings, log, nameOf);

  let stopping = false;
  const stop = async (): Promise<void> => {
    if (stopping) return;
    stopping = true;
    const server = await starting.catch(() => undefined);
    if (!server) return;
    await server.close();
    log.info(
      `Server stopped. Its worlds ${settings.nats ? 'go on with any node that can host them' : 'resume at the next start'}`,
    );
    process.exit(0);
  };
  process.on('SIGINT', stop).on('SIGTERM', stop);
  // A reload that is refused has been logged.
  const reload = (): unknown => starting.then((server) => server.reload()).catch(() => {});
  const hangUp = (): unknown => {
    if (!stopping) log.info('Stopping for SIGHUP, which a terminal sends as it closes. To reload, run tickwell reload');
    return stop();
  };
  process.on('SIGHUP', onHangUp === 'stop' ? hangUp : reload);
  await starting.catch(({ message, detail }) => {
    throw new StartError(secretHider(settings)(withLocation(message, detail)));
  });
}

export function withServerFlags(command: Command, defaultGames: string, settings = SETTINGS): Command {
  const games = { ...SETTINGS.games, help: `${SETTINGS.games.help} (default: ${defaultGames})` };
  return withShortHelp(withSettings(command, { ...settings, games }), settings);
}

async function start(settings: Settings, log: Log, nameOf: NameOf): Promise<Server> {
  // With socket workers this process is mostly idle, and one rush of joins would leave it 30 MB of young objects for good.
  if (settings.gateways) setFlagsFromString('--semi-space-growth-factor=1');
  return (await import('../../server/server.js')).buildServer(settings, systemClock, log, { nameOf });
}

export function addServeCommand(program: Command): void {
  const { help, schema } = SETTINGS.gateways;
  const gateways = {
    ...SETTINGS.gateways,
    help: `${help}. The default is half the cores`,
    schema: schema.unwrap().default(GATEWAYS),
  };
  withServerFlags(program.command('serve'), 'all the built-in games', { ...SETTINGS, gateways })
    .description('run the server; in a project, add --games . to serve its game')
    .action((_flags: object, command: Command) => {
      const { values, ...rest } = gatherFor(command, SETTINGS);
      return runServer(
        { ...rest, values: { gateways: GATEWAYS, ...values } },
        start,
        isOnTerminal() ? 'stop' : 'reload',
      );
    });
}
