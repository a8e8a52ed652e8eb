// Results as text. Tables are Markdown, so that they can go into the docs as they are.

const BUSY_CORE = 0.9;
const ENOUGH_SENDS = 0.97;

export const fixed = (value, digits) => value?.toFixed(digits) ?? '-';
export const percent = (share, digits = 0) => `${fixed(100 * share, digits)}%`;
export const times = (ours, theirs) => `${fixed(ours / theirs, ours / theirs < 0.1 ? 3 : 2)} ×`;

/** Whether the clients' own core may have held the run back. */
export const clientsAreLimit = ({ clientCore, sentShare }) => clientCore > BUSY_CORE || sentShare < ENOUGH_SENDS;

export function table(heading, rows) {
  const widths = heading.map((_, i) => Math.max(3, ...[heading, ...rows].map((row) => String(row[i]).length)));
  const line = (row) => `| ${row.map((cell, i) => String(cell).padEnd(widths[i])).join(' | ')} |`;
  return [heading, widths.map((width) => '-'.repeat(width)), ...rows].map(line).join('\n');
}

export function describeRun(result) {
  const { cpuMsPerTick, bytesPerClientTick, hz, serverCore, clientCore, sentShare } = result;
  const limit = clientsAreLimit(result) ? `, WHICH IS AT ITS LIMIT (${percent(sentShare)} of inputs sent)` : '';
  return (
    `${fixed(cpuMsPerTick, 2)} ms a tick, ${fixed(bytesPerClientTick, 1)} bytes, ${fixed(hz, 1)} Hz; ` +
    `server's core ${percent(serverCore)}, clients' ${percent(clientCore)}${limit}`
  );
}

export function describeThreads(result) {
  const { threads, userMsPerTick, systemMsPerTick, framesPerSecond, gapMs, meanRadius, joinSeconds } = result;
  const all = { user: userMsPerTick, system: systemMsPerTick };
  const rows = Object.entries({ ...threads, all })
    .filter(([, { user, system }]) => user + system > 0)
    .map(([name, { user, system }]) => [name, fixed(user, 2), fixed(system, 2), fixed(user + system, 2)]);
  const gaps = ['p50', 'p99', 'worst'].map((name) => `${name} ${fixed(gapMs[name], 1)}`).join(', ');
  return [
    table(['Process and thread', 'User ms a tick', 'System', 'Both'], rows),
    `${fixed(framesPerSecond, 1)} frames a second; gaps in ms: ${gaps}`,
    `Joined in ${fixed(joinSeconds, 1)} s; mean radius at the end: ${fixed(meanRadius, 1)}\n`,
  ].join('\n');
}

const pairsOf = (results) =>
  Object.entries(results).flatMap(([load, servers]) => Object.entries(servers).map((entry) => [load, ...entry]));

export function resultsTable(results) {
  const heading = [
    'Load',
    'Server',
    'CPU ms a tick',
    'Range',
    'Bytes a client a tick',
    'Hz',
    'p99 gap ms',
    'RSS MB',
    'PSS MB',
  ];
  const rows = pairsOf(results).map(([load, server, result]) => [
    load,
    server + (clientsAreLimit(result) ? ' *' : ''),
    fixed(result.cpuMsPerTick, 2),
    result.cpuRange.map((ms) => fixed(ms, 2)).join(' to '),
    fixed(result.bytesPerClientTick, 1),
    fixed(result.hz, 1),
    fixed(result.gapMs.p99, 1),
    fixed(result.rssMb, 0),
    fixed(result.pssMb, 0),
  ]);
  const notes = ['Memory is summed over processes. RSS counts a shared page in each of them, and PSS splits it.'];
  if (rows.some(([, server]) => server.endsWith('*'))) notes.push("* The clients' core was at its limit.");
  for (const [load, server, { wrongStates }] of pairsOf(results))
    if (wrongStates) notes.push(`${server} on ${load} failed the state check in ${wrongStates} of its runs.`);
  return [table(heading, rows), '', ...notes].join('\n');
}

/** Tickwell's figures as multiples of each other server's, or nothing if there is none to compare. */
export function ratiosTable(results) {
  const rows = pairsOf(results)
    .filter(([load, server]) => server !== 'tickwell' && results[load].tickwell)
    .map(([load, server, theirs]) => {
      const ratio = (key) => (theirs[key] ? times(results[load].tickwell[key], theirs[key]) : '-');
      const bytes = ['floor', 'lean'].includes(server) ? '-' : ratio('bytesPerClientTick');
      return [load, server, ratio('cpuMsPerTick'), bytes, ratio('rssMb'), ratio('pssMb')];
    });
  return rows.length ? table(['Load', 'Tickwell against', 'CPU', 'Bytes', 'RSS', 'PSS'], rows) : undefined;
}

export const rounded = (_, value) => (typeof value === 'number' ? Number(value.toFixed(3)) : value);

/** The four main figures of each load and server. */
export function headlines(results) {
  const picked = {};
  for (const [load, server, { cpuMsPerTick, bytesPerClientTick, hz, rssMb }] of pairsOf(results))
    picked[load] = { ...picked[load], [server]: { cpuMsPerTick, bytesPerClientTick, hz, rssMb } };
  return picked;
}
