import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { describe, expect, test } from 'vitest';
import { search } from '../../bench/extras/capacity.js';
import { faultsOf, truthFor } from '../../bench/game/truth.js';
import { resultsTable } from '../../bench/harness/report.js';
import { measure, WrongState } from '../../bench/harness/run.js';
import { series } from '../../bench/harness/series.js';
import { SERVERS } from '../../bench/harness/servers.js';

const view = { width: 1920, height: 1080 };
const load = { name: 'tiny', worlds: 2, players: 4, width: 4000, height: 4000, foods: 400, view, retarget: 0.05 };
const cli = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));
const settings = { node: { path: process.execPath }, cli, warmup: 0, seconds: 0.5 };

describe('the harness', () => {
  test.each(['tickwell', 'floor'])('measures %s, and removes its folder', async (name) => {
    let used = '';
    const args = (given: object, folder: string) => SERVERS[name].args(given, (used = folder), cli);
    const result = await measure({ ...SERVERS[name], args }, load, settings);
    expect(result.bytesPerClientTick).toBeGreaterThan(0);
    expect(result.hz).toBeGreaterThan(0);
    // Both come of one reading of the CPU, which usage.test.ts checks.
    expect(result.cpuMsPerTick * result.hz).toBeCloseTo(1000 * result.serverCore);
    expect(Object.keys(result.threads)).toContain(`${name === 'floor' ? 'floor' : 'host'} main`);
    expect(result.rssMb).toBeGreaterThan(10);
    expect(used).toContain('tickwell-bench-');
    expect(existsSync(used)).toBe(false);
  });

  test('fails a server that saves bytes by sending too small a view', async () => {
    const args = (given: object, folder: string) =>
      SERVERS.tickwell.args({ ...given, view: { width: 10, height: 10 } }, folder, cli);
    const run = measure({ ...SERVERS.tickwell, args }, load, settings);
    await expect(run).rejects.toThrow(WrongState);
    await expect(run).rejects.toThrow("The client's");
    const excused = { ...SERVERS.tickwell, args, mayBeWrong: () => true };
    const results = await series([[load, excused]], { ...settings, runs: 1 });
    expect(resultsTable(results)).toContain('tickwell on tiny failed the state check in 1 of its runs.');
  });
});

describe('the state check', () => {
  const own = { player: 1, x: 100.1, y: 100, radius: 10, targetX: 5 };
  const small = { players: 1, foods: 2, view };
  const [near, far] = [200, 1500].map((x) => ({ x, y: 100 }));
  const truth = truthFor(own, [own], [near, far], small);
  const cell = { player: 1, x: 100, y: 100, radius: 10 };

  test('takes rounded values, with or without the rows beyond the view', () => {
    expect(faultsOf({ cells: [cell], foods: [near] }, truth, small)).toEqual([]);
    expect(faultsOf({ cells: [cell], foods: [far, near] }, truth, small)).toEqual([]);
  });

  test.each([
    ['a place that is a step out', [{ ...cell, x: 100.25 }], [near]],
    ['a wrong radius', [{ ...cell, radius: 10.25 }], [near]],
    ['a wrong player', [{ ...cell, player: 2 }], [near]],
    ['a missing row', [cell], []],
    ['a row held twice', [cell], [near, near]],
    ['a row that is gone', [cell], [near, { x: 7, y: 7 }]],
  ])('finds %s', (_, cells, foods) => {
    expect(faultsOf({ cells, foods }, truth, small)).not.toEqual([]);
  });

  test('finds a server that ignores inputs', () => {
    expect(faultsOf({ cells: [cell], foods: [near] }, { ...truth, steered: 0 }, small)).toHaveLength(1);
  });
});

test.each([
  [0, 0],
  [330, 325],
  [1400, 1375],
  [Infinity, 8000],
])('the search for a capacity of %d ends at %d', async (most, found) => {
  const { held } = await search((players: number) => ({ limit: players > most }));
  expect(held.players).toBe(found);
});
