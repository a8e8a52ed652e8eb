import { printable } from '../../server/log/console-log.js';
import type { ErrorGroup, Percentiles } from './measures.js';

/** What `--json` prints. */
export interface Report {
  readonly game: string;
  readonly link: 'ws' | 'udp';
  readonly seconds: number;
  readonly joinSeconds: number;
  readonly interrupted: boolean;
  readonly bots: { readonly asked: number; readonly played: number; readonly failed: number };
  readonly thinkers: number;
  readonly worlds: number;
  readonly inputLatencyMs: Percentiles | null;
  readonly controlLatencyMs: Percentiles | null;
  readonly frameGapMs: Percentiles | null;
  readonly frames: { readonly count: number; readonly perBotPerSecond: number; readonly tickRate: number | null };
  readonly bytes: Readonly<Record<'received' | 'sent' | 'receivedPerBotPerSecond' | 'sentPerBotPerSecond', number>>;
  readonly generator: { readonly utilisation: number; readonly loopDelayP99Ms: number; readonly bottleneck: boolean };
  readonly errors: readonly ErrorGroup[];
}

const line = (label: string, text: string): string => label.padEnd(18) + text;
const columns = (...cells: (string | number)[]): string => cells.map((cell) => `${cell}`.padStart(9)).join('');

function size(bytes: number): string {
  if (bytes < 1000) return `${Math.round(bytes)} B`;
  return bytes < 1e6 ? `${(bytes / 1000).toFixed(1)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}

function percentileTable(report: Report): string[] {
  const rows = Object.entries({
    'Input latency': report.inputLatencyMs,
    'Control latency': report.controlLatencyMs,
    'Frame gap': report.frameGapMs,
  }).flatMap(([label, times]) =>
    times
      ? line(label, columns(...[times.p50, times.p90, times.p99, times.max].map((ms) => ms.toFixed(1)), times.count))
      : [],
  );
  return rows.length ? [line('Milliseconds', columns('p50', 'p90', 'p99', 'max', 'count')), ...rows, ''] : [];
}

export function reportLines(report: Report): string[] {
  const { bots, worlds, frames, bytes, generator, errors } = report;
  const errorLines = errors.map(({ kind, message, count }) => printable(`${count} × ${kind}: ${message}`));
  const busy = `${Math.round(generator.utilisation * 100)}% busy, with a p99 delay of ${generator.loopDelayP99Ms} ms`;
  return [
    `${report.game} over ${report.link}: measured for ${report.seconds} s${report.interrupted ? ', then interrupted' : ''}`,
    '',
    ...percentileTable(report),
    line('Bots', `${bots.played} of ${bots.asked} played, in ${worlds} ${worlds === 1 ? 'world' : 'worlds'}`),
    ...(report.thinkers < bots.asked
      ? [line('Thinkers', `${report.thinkers}. The others repeat their moves, and decode no frames`)]
      : []),
    line('Joining', `${report.joinSeconds} s`),
    line(
      'Frames',
      `${frames.perBotPerSecond} a second for each bot${frames.tickRate ? `, of ${frames.tickRate}` : ''}`,
    ),
    line('Received', `${size(bytes.receivedPerBotPerSecond)} a second for each bot, ${size(bytes.received)} in all`),
    line('Sent', `${size(bytes.sentPerBotPerSecond)} a second for each bot, ${size(bytes.sent)} in all`),
    ...(errorLines.length ? errorLines : ['none']).map((text, i) => line(i ? '' : 'Errors', text)),
    line('Generator', busy),
    ...(generator.bottleneck
      ? [
          '',
          'The generator was a bottleneck: these times include its own delay, and bots acted less often.',
          'Run fewer bots or --thinkers, or share them among processes on free cores.',
        ]
      : []),
  ];
}
