import type { Logger } from 'pino';
import type { Log } from '../../base/log.js';
import type { Settings } from '../settings/settings.js';
import { consoleLog, printable } from './console-log.js';

type LogSettings = Pick<Settings, 'logFormat' | 'logLevel'>;

const ignore = (): void => {};

function textLog(level: Settings['logLevel']): Log {
  return {
    info: level === 'info' ? consoleLog.info : ignore,
    warn: level === 'error' ? ignore : consoleLog.warn,
    error: consoleLog.error,
  };
}

/** JSON leaves some of the characters that drive a terminal as they are, and these lines too are read on one. */
function jsonLog(logger: Logger): Log {
  return {
    info: (message) => logger.info(printable(message)),
    warn: (message) => logger.warn(printable(message)),
    error: (message, detail) =>
      logger.error({ detail: detail?.split('\n').map(printable).join('\n') }, '%s', printable(message)),
    about: (fields) => jsonLog(logger.child(fields)),
  };
}

/** The log on standard output: sentences for a terminal, and a line of JSON each for anything else. */
export async function serverLog({ logFormat, logLevel: level }: LogSettings): Promise<Log> {
  if (logFormat === 'text' || (logFormat === 'auto' && process.stdout.isTTY)) return textLog(level);
  const { pino } = await import('pino');
  const formatters = { level: (label: string) => ({ level: label }) };
  return jsonLog(pino({ level, formatters, base: null, timestamp: pino.stdTimeFunctions.isoTime }, process.stdout));
}
