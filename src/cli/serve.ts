import { type Command, Option } from 'commander';
import { consoleLog, withPlace } from '../server/console-log.js';
import type { Server } from '../server/control.js';
import { VERSION } from '../server/package.js';
import { checkSettings, DEFAULTS, type Settings, StartError } from '../server/settings.js';
import { systemClock } from '../wire/clock.js';
import type { Log } from '../wire/log.js';
import { commaList, GAMES_HELP, share, wholeNumber } from './arguments.js';

const flagOf = (key: string): string => `--${key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;

/** Runs a server until a signal stops it. */
export async function runServer(
  flags: object,
  start: (settings: Settings, log: Log) => Promise<Server>,
  onHangUp: 'reload' | 'stop',
): Promise<void> {
  const settings = checkSettings(flags, flagOf);
  // A reader of the log that goes away, or a full disk under it, must not take the games down.
  for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});
  let named = false;
  // The name comes with the first line of the log, so that a server which cannot start prints only why.
  const afterName = (write: (message: string, detail?: string) => void) => (message: string, detail?: string) => {
    if (!named) consoleLog.info(`Tickwell ${VERSION}`);
    named = true;
    write(message, detail);
  };
  const log = {
    info: afterName(consoleLog.info),
    warn: afterName(consoleLog.warn),
    error: afterName(consoleLog.error),
  };
  const starting = start(settings, log);

  let stopping = false;
  const stop = async (): Promise<void> => {
    if (stopping) return;
    stopping = true;
    const server = await starting.catch(() => undefined);
    if (!server) return;
    await server.close();
    log.info('Server stopped. Its worlds resume at the next start');
    process.exit(0);
  };
  process.on('SIGINT', stop).on('SIGTERM', stop);
  // A reload that is refused has been logged.
  const reload = (): unknown => starting.then((server) => server.reload()).catch(() => {});
  process.on('SIGHUP', onHangUp === 'stop' ? stop : reload);
  await starting.catch(({ message, detail }) => {
    throw new StartError(withPlace(message, detail));
  });
}

export function withServerFlags(command: Command, usualGames: string): Command {
  return command
    .option('--host <address>', 'the address to listen on', DEFAULTS.host)
    .option('--port <port>', 'the port of the text protocol, on TCP and UDP', wholeNumber, DEFAULTS.port)
    .option('--http-port <port>', 'the port of pages and WebSocket', wholeNumber, DEFAULTS.httpPort)
    .option('--data <dir>', 'the data folder', DEFAULTS.data)
    .option('--games <list>', `${GAMES_HELP} (default: ${usualGames})`, commaList)
    .option('--practice <game>', 'the game of practice worlds')
    .option('--demo', 'add the accounts mario, luigi and michelangelo, and turn --open-kill on')
    .option('--open-kill', 'let all who may run a game kill any world')
    .addOption(new Option('--jwt-secret <secret>', 'accept JWTs signed with this secret').env('TICKWELL_JWT_SECRET'))
    .option('--jwt-key <file>', 'accept JWTs that this PEM public key or JWKS verifies')
    .option('--jwt-jwks-url <url>', 'accept JWTs that the JWKS at this URL verifies')
    .option('--jwt-issuer <iss>', 'the issuer that a JWT must have')
    .option('--jwt-audience <aud>', 'the audience that a JWT must have')
    .option('--guest-days <days>', 'how long a guest who does not come back is kept', wholeNumber, DEFAULTS.guestDays)
    .option('--no-bare-ids', 'bind UDP addresses only by token, never by session id')
    .option('--no-webrtc', 'keep browsers on WebSocket')
    .option('--webrtc-port <port>', 'the UDP port of WebRTC (default: the number of --http-port)', wholeNumber)
    .option('--public-address <ip>', 'where clients reach the UDP ports, behind NAT or a proxy')
    .option('--lag <ms>', 'simulate this much more round trip', wholeNumber)
    .option('--loss <p>', 'simulate this much packet loss each way: 10%, 10 or 0.1', share)
    .option('--hosts <count>', 'how many processes run worlds', wholeNumber, DEFAULTS.hosts)
    .option('--host-memory-mb <mb>', 'the most memory that each may hold', wholeNumber, DEFAULTS.hostMemoryMb)
    .option('--stuck-ms <ms>', 'how long one step of a world may take', wholeNumber, DEFAULTS.stuckMs)
    .option('--retain-minutes <minutes>', 'how long past play is kept for replays', wholeNumber, DEFAULTS.retainMinutes)
    .option('--retain-mb <mb>', 'the size above which past play is deleted sooner', wholeNumber, DEFAULTS.retainMb);
}

async function start(settings: Settings, log: Log): Promise<Server> {
  return (await import('../server/server.js')).buildServer(settings, systemClock, log);
}

export function addServeCommand(program: Command): void {
  withServerFlags(program.command('serve'), 'all the built-in games')
    .description('run the server')
    .action((flags: object) => runServer(flags, start, 'reload'));
}
