import { once } from 'node:events';
import { copyFileSync, writeFileSync } from 'node:fs';
import { connect as connectPlainly } from 'node:net';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { connect, createServer } from 'node:tls';
import { expect, onTestFinished, test, vi } from 'vitest';
import { connect as connectSdk } from '../../src/client/node.js';
import { describeCertificate, readCertificate } from '../../src/server/listen/certificate.js';
import { boundHandshakes, HANDSHAKE_MS } from '../../src/server/listen/tls-handshake-limit.js';
import { requested, upgradeStatus } from '../support/clients/requests.js';
import { logged, udpClient } from '../support/clients/text-clients.js';
import { terminal } from '../support/clients/tmux.js';
import { ManualClock } from '../support/in-memory/manual-clock.js';
import { certificate } from '../support/process/certificates.js';
import { serverHere, serverProcess, tickwell } from '../support/process/servers.js';

const host = '127.0.0.1';

async function lobbyOf({ port }: { port: number }, ca: Buffer) {
  const socket = connect({ port, host, ca });
  onTestFinished(() => void socket.destroy());
  await once(socket, 'secureConnect');
  const lines = createInterface(socket.on('error', () => {}))
    .on('error', () => {})
    [Symbol.asyncIterator]();
  const next = async () => (await lines.next()).value;
  const ask = (command: string) => {
    socket.write(`${command}\n`);
    return next();
  };
  return { id: (await next()).slice(3), ask };
}

/** A connection that never begins its handshake. */
function silentOn(port: number) {
  const socket = connectPlainly({ port, host }).on('error', () => {});
  onTestFinished(() => void socket.destroy());
  return { socket, closed: new Promise((resolve) => socket.resume().on('close', resolve)) };
}

test('pages, WebSocket and the text lobby speak TLS, and nothing in the clear', async (context) => {
  const { files, ca } = certificate(context);
  const server = await serverHere({ games: ['rps'], ...files });
  expect(server.url).toMatch(/^https:/);
  expect(server.log()).toMatch(/TLS with a certificate for localhost, 127.0.0.1, .*valid until \d{4}-/);
  expect(await requested(`${server.url}/healthz`, { ca })).toEqual({ status: 200, text: 'ok\n' });
  expect(await upgradeStatus(server.url, { ca })).toBe(101);
  await expect(requested(server.url.replace('https', 'http'))).rejects.toThrow();

  const plain = silentOn(server.port);
  plain.socket.write('auth mario Its-aMe\n');
  await plain.closed;
  expect(server.log()).not.toContain('[TCP]');

  const [lobby, udp] = [await lobbyOf(server, ca), await udpClient(server)];
  expect(await lobby.ask('auth mario Its-aMe')).toBe('ok');
  expect(await udp.ask(`${lobby.id}\nr`)).toMatch(/^[rps]r /);
  // As from a pipe, whose end comes before the replies.
  expect(await text(connect({ port: server.port, host, ca }).end('auth luigi OkeyDokey\n'))).toBe('id 2\nok\n');

  const waiting = silentOn(Number(new URL(server.url).port));
  await once(waiting.socket, 'connect');
  await server.close();
  await waiting.closed;
});

test('bots, play and reload work over TLS, and say what is wrong when they cannot', async (context) => {
  const { files } = certificate(context);
  const [server, plain] = [await serverHere({ games: ['arena'], ...files }), await serverHere({ games: [] })];
  const bots = (url: string) =>
    tickwell('bots', 'arena', '--url', url, ...'--count 2 --seconds 1 --link udp --json'.split(' ')).exited;
  expect((await bots(server.url)).stderr).toMatch(/certificate that is not trusted \(self.signed.*NODE_EXTRA_CA_CERTS/);
  expect((await bots(server.url.replace('https', 'http'))).stderr).toContain('speaks TLS. Begin --url with https://');
  expect((await bots(plain.url.replace('http', 'https'))).stderr).toContain('does not speak TLS');
  expect((await tickwell('reload', '--data', server.data).exited).stdout).toMatch(/^Reloaded/);

  vi.stubEnv('NODE_EXTRA_CA_CERTS', files.tlsCert);
  onTestFinished(() => void vi.unstubAllEnvs());
  expect(JSON.parse((await bots(server.url)).stdout).bots).toMatchObject({ played: 2, failed: 0 });
  const screen = await terminal(context);
  screen.tickwell('play', 'arena', '--url', server.url);
  await screen.shows('| UDP |');
});

test('SIGHUP renews the certificate under open connections, and a bad one changes nothing', async (context) => {
  const first = certificate(context);
  const { tlsCert, tlsKey } = first.files;
  const server = await serverProcess('--games', 'rps', '--tls-cert', tlsCert, '--tls-key', tlsKey);
  const open = await lobbyOf(server, first.ca);
  const second = certificate(context);
  const serves = async (ca: Buffer) => {
    expect((await requested(`${server.url}/healthz`, { ca })).status).toBe(200);
    expect(await (await lobbyOf(server, ca)).ask('worlds')).toBe('err No_worlds_running');
  };

  copyFileSync(second.files.tlsCert, tlsCert);
  server.child.kill('SIGHUP');
  await logged(server, `${tlsKey} is not the key of the certificate ${tlsCert}`);
  await serves(first.ca);

  copyFileSync(second.files.tlsKey, tlsKey);
  server.child.kill('SIGHUP');
  await logged(server, 'Reloaded');
  await serves(second.ca);
  expect(await open.ask('auth mario Its-aMe')).toBe('ok');
});

test('a handshake that stalls is ended in time, or by newer ones, and a finished one is not', async (context) => {
  const [{ files, ca }, clock] = [certificate(context), new ManualClock()];
  const server = createServer(readCertificate(files), (socket) => socket.on('error', () => {}).write('id 1\n'));
  server.on('secureConnection', (socket) => socket.pipe(socket));
  boundHandshakes(server, clock, 2);
  await once(server.listen(0, host), 'listening');
  onTestFinished(() => void server.close());
  const { port } = server.address() as { port: number };
  const finished = await lobbyOf({ port }, ca);
  const stalled = [];
  for (let i = 0; i < 3; i++) {
    stalled.push(silentOn(port));
    await once(server, 'connection');
  }
  await stalled[0].closed;
  clock.advance(HANDSHAKE_MS - 1);
  expect(await finished.ask('still here')).toBe('still here');
  expect(stalled.map(({ socket }) => socket.closed)).toEqual([true, false, false]);
  clock.advance(1);
  await Promise.all(stalled.map(({ closed }) => closed));
  expect(await finished.ask('still here')).toBe('still here');
});

test('a certificate that cannot be served is named, and one that has run out gets a warning', async (context) => {
  const { files, ca } = certificate(context);
  const { tlsCert, tlsKey } = files;
  await expect(serverHere({ tlsCert })).rejects.toThrow('tlsCert needs tlsKey');
  await expect(serverHere({ tlsCert, tlsKey: `${tlsKey}x` })).rejects.toThrow(
    `Cannot read the TLS key ${tlsKey}x. ENOENT`,
  );
  expect(() => readCertificate({ tlsCert: tlsKey, tlsKey: tlsCert })).toThrow(`${tlsKey} holds no TLS certificate`);
  expect(() => readCertificate({ tlsCert, tlsKey: tlsCert })).toThrow(`${tlsCert} holds no TLS key`);
  writeFileSync(tlsCert, `\ufeff${String(ca).replaceAll('\n', '\r\n')}`);
  const inAWeek = new Date(Date.now() + 7 * 86_400_000);
  expect(describeCertificate(readCertificate(files), inAWeek)).toEqual(['warn', expect.stringContaining('ran out on')]);
});

test("Node's SDK says that it has refused a certificate, and not that no server answers", async (context) => {
  const { url } = await serverHere(certificate(context).files);
  await expect(connectSdk(url)).rejects.toMatchObject({
    code: 'unreachable',
    message: expect.stringMatching(/^The certificate of 127.0.0.1:\d+ was refused: self.signed certificate/),
  });
});
