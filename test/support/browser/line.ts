import { createSocket, type Socket as UdpSocket } from 'node:dgram';
import { once } from 'node:events';
import { connect, createServer, type Socket } from 'node:net';
import { onTestFinished } from 'vitest';

/** Give this to a server as its public address, and WebRTC goes over the line too. */
export const LINE_ADDRESS = '127.0.0.2';

/**
 * The line between browsers and a server, on loopback. While it is offline nothing passes, and neither end is told, as
 * in a tunnel. Chromium's own offline mode leaves WebRTC alone.
 */
export async function lineTo(tcpPort: number, udpPort: number) {
  const streams = new Set<Socket>();
  const outs = new Map<string, UdpSocket>();
  let isOffline = false;

  const tcp = createServer({ noDelay: true }, (near) => {
    if (isOffline) return void near.destroy();
    const far = connect({ port: tcpPort, host: '127.0.0.1', noDelay: true });
    for (const [from, to] of [
      [near, far],
      [far, near],
    ]) {
      streams.add(from);
      from.on('data', (bytes) => to.write(bytes)).on('error', () => {});
      from.on('close', () => streams.delete(from) && (isOffline ? closedMeanwhile.push(to) : to.destroySoon()));
    }
  });
  const closedMeanwhile: Socket[] = [];

  const udp = createSocket('udp4').on('message', (bytes, { address, port }) => {
    const key = `${address} ${port}`;
    if (!outs.has(key))
      outs.set(
        key,
        createSocket('udp4').on('message', (answer) => isOffline || udp.send(answer, port, address)),
      );
    if (!isOffline) outs.get(key).send(bytes, udpPort, '127.0.0.1');
  });
  await Promise.all([
    once(tcp.listen(0, '127.0.0.1'), 'listening'),
    once(udp.bind(udpPort, LINE_ADDRESS), 'listening'),
  ]);
  onTestFinished(() => {
    isOffline = true;
    for (const stream of streams) stream.destroy();
    for (const socket of [tcp, udp, ...outs.values()]) socket.close();
  });

  return {
    url: `http://127.0.0.1:${tcp.address().port}`,
    setOffline(offline: boolean) {
      isOffline = offline;
      for (const stream of streams) stream[offline ? 'pause' : 'resume']();
      for (const stream of closedMeanwhile.splice(0)) stream.destroySoon();
    },
  };
}
