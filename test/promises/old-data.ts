import { pathToFileURL } from 'node:url';
import { expect, onTestFinished } from 'vitest';
import { loadModule } from '../../scripts/record-release/load-module.js';
import type { Release } from './releases.js';

/** `stored`: the worlds play on with the code in the data, until a reload. `rebuilt`: the start upgrades them. */
type Code = 'stored' | 'rebuilt';

const inForce = (bans: { until?: number }[]) => bans.filter(({ until }) => !until || until > Date.now());

/** Serves a release's data, and expects a visit with that release's SDK to find all that it found on the release. */
export async function expectToOpenWhole(
  release: Release,
  recording: string,
  storage: { data: string; database?: string },
  code: Code,
) {
  const { keys, storedCode, report } = release.json(`${recording}.json`);
  const { visit, SETTINGS } = release.client();
  const games = [release.path('program/games')];
  const faults: string[] = [];
  const note = (message: string) => void faults.push(message);
  const server = await loadModule('tickwell/server').startServer({
    ...SETTINGS,
    ...storage,
    // A world whose game is not served has only its stored code.
    games: code === 'stored' ? ['rps'] : games,
    port: 0,
    httpPort: 0,
    hosts: 1,
    stuckMs: 60_000,
    shedLoad: false,
    log: { info() {}, warn: note, error: note },
  });
  onTestFinished(() => server.close());
  expect(faults).toEqual([]);

  const found = await visit(server, keys, () => code === 'stored' && server.reload(games));
  const rebuiltCode = ['quarry', 'auction'].map((id) => pathToFileURL(`${games}/${id}/game.ts`).href.slice(-200));
  expect(found.code).toEqual([...(code === 'stored' ? storedCode : rebuiltCode), ...rebuiltCode]);
  expect(found.report).toMatchObject({ ...report, bans: inForce(report.bans) });
  expect(faults).toEqual([]);
}
