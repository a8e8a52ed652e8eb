import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished, type TestContext } from 'vitest';
import { WebSocket } from 'ws';
import { ServerProcess } from '../../../scripts/throwaway/server-process.js';
import { PendingRequests } from '../../../src/base/pending-requests.js';
import { needProgram } from '../process/programs.js';

const PREFERENCES = {
  // WebRTC then announces nothing on the local network, and works on a machine that has only loopback.
  'media.peerconnection.ice.obfuscate_host_addresses': false,
  'media.peerconnection.ice.loopback': true,
  // Every name leads to loopback, so that Firefox reaches none of its own services.
  'network.dns.forceResolve': '127.0.0.1',
  'layout.frame_rate': 10,
};

/** One tab of a real Firefox, driven over WebDriver BiDi. Playwright drives only its own build. */
export async function firefox(test: TestContext) {
  const program = needProgram(test, 'firefox-esr', 'firefox');
  const running = await ServerProcess.prepare('firefox', 'SIGTERM');
  onTestFinished(() => running.remove());
  const { folder, port } = running;
  const lines = Object.entries(PREFERENCES).map((pair) => `user_pref(${JSON.stringify(pair).slice(1, -1)});\n`);
  writeFileSync(join(folder, 'user.js'), lines.join(''));
  const args = ['--headless', '--profile', folder, '--remote-debugging-port', String(port)];
  await running.start(program, args, 'WebDriver BiDi listening', { env: { ...process.env, HOME: folder } });

  const socket = new WebSocket(`ws://127.0.0.1:${port}/session`).on('error', () => {});
  await once(socket, 'open');
  const pending = new PendingRequests();
  socket.on('message', (data) => {
    const { id, result, error, message } = JSON.parse(String(data));
    if (error) pending.reject(id, new Error(`${error}: ${message}`));
    else pending.resolve(id, result);
  });
  const ask = (method: string, params: object) =>
    pending.ask((id) => socket.send(JSON.stringify({ id, method, params })));
  await ask('session.new', { capabilities: {} });
  const { context } = await ask('browsingContext.create', { type: 'tab' });
  const go = (delta: number) => ask('browsingContext.traverseHistory', { context, delta });
  return {
    goto: (url: string) => ask('browsingContext.navigate', { context, url, wait: 'interactive' }),
    reload: () => ask('browsingContext.reload', { context, wait: 'interactive' }),
    goBack: () => go(-1),
    goForward: () => go(1),
  };
}
