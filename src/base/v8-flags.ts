/**
 * Flags for a process that has one busy thread and little garbage, as hosts and socket workers have. V8's own limit for
 * young objects costs tens of megabytes and saves no time. Its helper threads cost more to wake than they save, and
 * several at once take the core from a tick. And it would take inputs that wait for a tick for lasting objects.
 */
export const leanFlags = (semiSpaceMb: number): string[] => [
  `--max-semi-space-size=${semiSpaceMb}`,
  '--v8-pool-size=1',
  '--no-parallel-scavenge',
  '--no-allocation-site-pretenuring',
];
