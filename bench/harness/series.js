import { describeRun, describeThreads } from './report.js';
import { measure } from './run.js';

/** The median of each number in some results of the same shape. */
function medians(results) {
  if (typeof results[0] === 'object') {
    const keys = new Set(results.flatMap(Object.keys));
    const at = (key) => results.map((result) => result[key]).filter((value) => value !== undefined);
    return Object.fromEntries([...keys].map((key) => [key, medians(at(key))]));
  }
  const sorted = results.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/** Measures each `[load, server]` once, and then each again, `runs` times. Returns the medians by load and server. */
export async function series(pairs, settings) {
  const runs = pairs.map(() => []);
  for (let run = 1; run <= settings.runs; run++) {
    for (const [index, [load, server]] of pairs.entries()) {
      const result = await measure(server, load, { ...settings, run });
      if (result.starved) throw new Error(`${server.name} on ${load.name} sent ${result.starved} clients no frame`);
      console.error(`Run ${run} of ${settings.runs}, ${load.name}, ${server.name}: ${describeRun(result)}`);
      if (settings.verbose) console.error(describeThreads(result));
      runs[index].push(result);
    }
  }
  const results = {};
  pairs.forEach(([load, server], index) => {
    const cpu = runs[index].map(({ cpuMsPerTick }) => cpuMsPerTick);
    results[load.name] ??= {};
    results[load.name][server.name] = {
      ...medians(runs[index]),
      cpuRange: [Math.min(...cpu), Math.max(...cpu)],
      wrongStates: runs[index].filter(({ wrongStates }) => wrongStates).length,
    };
  });
  return results;
}
