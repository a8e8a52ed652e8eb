import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Server } from 'tickwell/server';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { bundleProgram } from '../../scripts/record-release/bundle-program.js';
import { CHECKOUT } from './checkout.js';
import { RELEASES } from './releases.js';

describe.for(RELEASES)("the program of $name, on today's Tickwell", (release) => {
  let scratch: string;
  let program: Awaited<ReturnType<typeof bundleProgram>>;
  let server: Server;
  let survey: { routes: object; played: object; metrics: Record<string, object> };

  beforeAll(async () => {
    scratch = mkdtempSync(join(tmpdir(), 'tickwell-test-'));
    program = await bundleProgram({
      program: release.path('program'),
      files: ['embedded-server.ts', 'harness.ts'],
      checkout: CHECKOUT,
      outfile: join(scratch, 'program.mjs'),
    });
    server = await program.start(join(scratch, 'data'), release.path('program/games'));
    survey = await program.survey(server);
  });
  afterAll(async () => {
    await server?.close();
    rmSync(scratch, { recursive: true, force: true });
  });

  test('gets from every route the status, the content type and the fields that it got', () => {
    expect(survey.routes).toMatchObject(release.json('routes.json'));
  });

  test('finds every metric, with its type and labels', () => {
    expect(survey.metrics).toMatchObject(release.json('metrics.json'));
  });

  test("plays with today's SDK", () => {
    expect(survey.played).toMatchObject(release.json('played.json'));
  });

  test.for(['websocket', 'udp'])("plays with the release's SDK over %s", async (link) => {
    const { play } = release.client();
    expect(await play(server.url, link)).toMatchObject(release.json('played.json')[link]);
  });

  test('gets the same results from the test harness, with a seed and with the replay file', async () => {
    expect(await program.runHarness(release.path('quarry.replay'))).toMatchObject(release.json('harness.json'));
  });
});
