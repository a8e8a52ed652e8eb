import { fork } from 'node:child_process';
import { constants, setPriority } from 'node:os';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import type { Log } from '../../base/log.js';
import type { CommandBatch, ReportBatch } from '../../host/protocol/messages.js';
import { type HostLimits, NOTICE_FD, type WatchdogNotice } from '../../host/protocol/watchdog.js';

/** A tick's garbage is small. V8's own limit for young objects costs each host tens of megabytes and saves no time. */
const SEMI_SPACE_MB = 4;

/** How a host came to its end. `suspect` is the key of the world that was running, or 0. */
export interface Death {
  readonly cause: 'stuck' | 'memory' | 'died';
  readonly suspect: number;
  readonly detail: string;
  /** Where it was stuck. */
  readonly stack?: string;
}

/** The whole of what passes between the server and a host, however the two are joined. */
export interface HostChannel {
  send(batch: CommandBatch): void;
  /** Ends the host at once. `died` is still called. */
  kill(): void;
}

export type StartHost = (listener: { received(batch: ReportBatch): void; died(death: Death): void }) => HostChannel;

/**
 * Starts hosts as child processes. With `background`, they yield the processor to all else. What games print goes to
 * `output` line by line, and without that straight to the server's own streams.
 */
export function hostProcesses(entry: URL, limits: HostLimits, background = false, output?: Log): StartHost {
  const printed = output ? 'pipe' : 'inherit';
  return (listener) => {
    const child = fork(entry, [JSON.stringify(limits), String(process.pid)], {
      serialization: 'advanced',
      execArgv: [
        '--enable-source-maps',
        `--max-old-space-size=${limits.memoryMb}`,
        `--max-semi-space-size=${SEMI_SPACE_MB}`,
      ],
      stdio: ['ignore', printed, printed, 'ipc', 'pipe'],
    });
    if (child.stdout) createInterface(child.stdout).on('line', (line) => output?.info(line));
    if (child.stderr) createInterface(child.stderr).on('line', (line) => output?.warn(line));
    if (background && child.pid) setPriority(child.pid, constants.priority.PRIORITY_BELOW_NORMAL);
    let notice: WatchdogNotice | undefined;
    createInterface(child.stdio[NOTICE_FD] as Readable).on('line', (line) => {
      notice = JSON.parse(line);
    });
    child.on('message', (batch) => {
      // A slow world that has since finished is no suspect.
      if (notice?.event === 'slow') notice = undefined;
      listener.received(batch as ReportBatch);
    });
    // A send to a host that has died, or a failure to start one, is followed by `close`.
    child.on('error', () => {});
    child.on('close', (code, signal) => {
      // V8 aborts the process when its heap is full.
      const unexplained = signal === 'SIGABRT' || signal === 'SIGTRAP' || code === 134 ? 'memory' : 'died';
      const cause = notice && notice.event !== 'slow' ? notice.event : unexplained;
      listener.died({
        cause,
        suspect: notice?.world ?? 0,
        detail: signal ?? `exit code ${code}`,
        stack: notice?.stack,
      });
    });
    return { send: (batch) => void child.send(batch), kill: () => void child.kill('SIGKILL') };
  };
}
