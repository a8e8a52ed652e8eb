import { onTestFinished } from 'vitest';
import { WebSocket } from 'ws';
import { bareSession, METRICS_TOKEN, metric, request } from '../../../bench/stress/wires.js';
import type { ReadLoad } from '../../../src/server/monitoring/overload-readings.js';
import type { Settings } from '../../../src/server/settings/settings.js';
import { DeadlineClock } from '../in-memory/deadline-clock.js';
import { serverHere } from './servers.js';

/** A server whose time stands still, and which believes the address that a client claims. */
export async function limitedServer(settings: Partial<Settings>, readLoad?: ReadLoad) {
  const clock = new DeadlineClock();
  const byDefault = { games: ['rps', 'arena'], trustedProxies: ['127.0.0.1'], metricsToken: METRICS_TOKEN };
  const server = await serverHere({ ...byDefault, ...settings }, clock, { readLoad });
  const { url, port } = server;
  return Object.assign(server, {
    clock,
    /** The counts that are above 0. */
    refusals: async () =>
      Object.fromEntries(Object.entries(await metric(server, 'refusals_total')).filter(([, n]) => n)),
    /** The status of a request, with its error's message if it has one. */
    async answer(from: string | undefined, route: string, body?: object, token?: string) {
      const { status, json } = await request({ url, from, token }, route, body);
      return json?.error ? `${status} ${json.error.message}` : status;
    },
    async session(from?: string, token?: string) {
      const session = await bareSession({ url, port, from, token });
      onTestFinished(() => void (session.socket.readyState === WebSocket.CLOSED || session.socket.terminate()));
      /** `ok`, or the failure. */
      const outcome = (command: string, args?: object) =>
        session.ask(command, args).then(
          () => 'ok',
          ({ code, message }) => `${code}: ${message}`,
        );
      return Object.assign(session, { outcome });
    },
  });
}

/** Runs an action so many times, each after the one before. */
export async function times<Result>(count: number, action: (i: number) => Promise<Result>) {
  const results: Result[] = [];
  for (let i = 0; i < count; i++) results.push(await action(i));
  return results;
}
