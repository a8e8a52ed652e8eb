import type { Command, CommandBatch, Report, ReportBatch } from './messages.js';

// Batches as the parts of a pipe's messages. Those of a busy tick hold only numbers and bytes, so nothing is serialised.

export function commandParts({ number, isLastCall, commands }: CommandBatch): unknown[] {
  return [
    number,
    isLastCall ? 1 : 0,
    ...commands.map((command) => (command.type === 'inputs' ? command.packed : command)),
  ];
}

export function commandBatchOf([number, isLastCall, ...rest]: unknown[]): CommandBatch {
  const commands = rest.map((part) => (part instanceof Uint8Array ? { type: 'inputs', packed: part } : part));
  return { number: number as number, isLastCall: !!isLastCall, commands: commands as Command[] };
}

export function reportParts({ handled, sentAt, nextTick, status, reports }: ReportBatch): unknown[] {
  const rest = reports.map((report) => (report.type === 'frames' ? report.packed : report));
  return [handled, sentAt, nextTick, status ?? 0, ...rest];
}

export function reportBatchOf([handled, sentAt, nextTick, status, ...rest]: unknown[]): ReportBatch {
  const reports = rest.map((part) => (part instanceof Uint8Array ? { type: 'frames', packed: part } : part));
  return { handled, sentAt, nextTick, status: status || undefined, reports: reports as Report[] } as ReportBatch;
}
