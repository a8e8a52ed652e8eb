// Figures that come from `field`, and from larger versions of it.
import { fieldOf, LOADS, widerField } from '../game/loads.js';
import { HZ } from '../game/rules.js';
import { fixed, resultsTable, times } from '../harness/report.js';
import { series } from '../harness/series.js';
import { SERVERS } from '../harness/servers.js';

const { field } = LOADS;

export async function gapsAndMemory(settings) {
  const names = ['tickwell', 'colyseus', 'floor'].filter((name) => settings.servers.includes(name));
  if (!names.length) throw new Error('None of these servers can run `field`');
  const results = await series(
    names.map((name) => [field, SERVERS[name]]),
    settings,
  );
  const { tickwell, colyseus } = results.field;
  console.log(resultsTable(results));
  if (tickwell && colyseus) console.log(`Tickwell's RSS is ${times(tickwell.rssMb, colyseus.rssMb)} Colyseus's.`);
  const figures = ([name, { gapMs, rssMb, pssMb }]) => [name, { gapMs, rssMb, pssMb }];
  return Object.fromEntries(Object.entries(results.field).map(figures));
}

async function againstField(load, settings) {
  const results = await series(
    [field, load].map((each) => [each, SERVERS.tickwell]),
    settings,
  );
  const [base, larger] = [field, load].map(({ name }) => results[name].tickwell);
  console.log(resultsTable(results));
  console.log(`A tick of ${load.name} takes ${times(larger.cpuMsPerTick, base.cpuMsPerTick)} the CPU of one of field.`);
  if (Math.min(base.hz, larger.hz) < 0.97 * HZ)
    console.log(`A server below ${HZ} Hz reads more inputs in each tick, which counts against its ticks.`);
  return { cpuRatio: larger.cpuMsPerTick / base.cpuMsPerTick, cpuMsPerTick: larger.cpuMsPerTick, hz: larger.hz };
}

export const bigMap = (settings) => againstField(widerField('big-map', 10, field.players), settings);
export const doublePlayers = (settings) => againstField(fieldOf(2 * field.players), settings);

export async function decodeTime(settings) {
  const { decodeMs } = (await series([[field, SERVERS.tickwell]], settings)).field.tickwell;
  const parts = ['mean', 'p50', 'p99'].map((name) => `${name} ${fixed(decodeMs[name], 3)}`);
  console.log(`From a frame's bytes to the seat's state and listeners, during play, in ms: ${parts.join(', ')}`);
  return decodeMs;
}
