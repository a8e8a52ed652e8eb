import { once } from 'node:events';
import { describe, expect, onTestFinished, test } from 'vitest';
import { WebSocket, WebSocketServer } from 'ws';
import { until } from '../../../test/support/until.js';
import { WebSocketWriter } from './direct-writer.js';

async function connected(encrypted = false) {
  const server = new WebSocketServer({ host: '127.0.0.1', port: 0 });
  await once(server, 'listening');
  const client = new WebSocket(`ws://127.0.0.1:${server.address().port}`);
  const [[socket, request]] = await Promise.all([once(server, 'connection'), once(client, 'open')]);
  onTestFinished(() => {
    client.terminate();
    server.close();
  });
  // The writer takes a stream that says so for one that it cannot write past.
  request.socket.encrypted = encrypted;
  const heard = [];
  client.on('message', (data, binary) => heard.push(binary ? data.toString('hex') : `text ${data}`));
  return { client, heard, stream: request.socket, writer: new WebSocketWriter(socket, request.socket) };
}

const hex = (bytes) => Buffer.from(bytes).toString('hex');

describe('a WebSocket writer', () => {
  test('frames each length that has a header of its own, in order with text', async () => {
    const { client, heard, writer } = await connected();
    const sent = [];
    for (const length of [0, 1, 125, 126, 127, 255, 256, 65_535, 65_536, 3]) {
      const bytes = Uint8Array.from({ length }, (_, i) => i + length);
      sent.push(hex(bytes), `text ${length}`);
      writer.send(bytes);
      bytes.fill(0);
      writer.send(String(length));
    }
    writer.close(1000, '');
    await once(client, 'close');
    expect(heard).toEqual(sent);
  });

  test("loses nothing when the system's buffer fills in the middle of a message", async () => {
    const { client, heard, writer } = await connected();
    const sent = [];
    while (writer.backlog() < 200_000) {
      const bytes = new Uint8Array(60_001).fill(sent.length);
      sent.push(hex(bytes));
      writer.send(bytes);
    }
    writer.close(1000, '');
    await once(client, 'close');
    expect(heard.length).toBe(sent.length);
    expect(heard.findIndex((message, i) => message !== sent[i])).toBe(-1);
  });

  test('shows a long backlog shrinking as the client reads, and not only when all of it has left', async () => {
    const { client, heard, writer } = await connected();
    const backlogs = new Set<number>();
    client.on('message', () => backlogs.add(Math.ceil(writer.backlog() / 2 ** 20)));
    let sent = 0;
    for (; writer.backlog() < 32 * 2 ** 20; sent++) writer.send(new Uint8Array(2 ** 14));
    await until(() => heard.length === sent);
    expect(backlogs.size).toBeGreaterThan(3);
  });

  test('keeps the lane of an encrypted stream open, but takes nothing while the stream is behind', async () => {
    const { client, heard, writer } = await connected(true);
    const { lane } = writer;
    const offer = () => lane.send(new Uint8Array(60_004).fill(lane.messages), 4, 60_004);
    lane.maxBytes = 60_000;
    while (offer()) expect(writer.backlog()).toBeLessThanOrEqual(60_004);
    await until(offer);
    writer.close(1000, '');
    expect(offer()).toBe(false);
    await once(client, 'close');
    expect(heard.map((message) => Number.parseInt(message.slice(0, 2), 16))).toEqual(
      Array.from({ length: lane.messages }, (_, i) => i % 256),
    );
  });

  test("does not write to a destroyed stream's descriptor, which another may have taken", async () => {
    const first = await connected();
    first.stream.destroy();
    await once(first.client, 'close');
    const second = await connected();
    first.writer.send(Uint8Array.of(1));
    second.writer.send(Uint8Array.of(2));
    second.writer.close(1000, '');
    await once(second.client, 'close');
    expect([first.heard, second.heard]).toEqual([[], ['02']]);
  });
});
