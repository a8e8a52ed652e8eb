import { once } from 'node:events';
import { onTestFinished } from 'vitest';
import { WebSocket } from 'ws';

/** A bare WebSocket to a path of the server. Text messages are kept as strings, and binary ones as buffers. */
export async function rawSocket(server: { url: string }, path: string) {
  const socket = new WebSocket(server.url.replace('http', 'ws') + path);
  const messages: (string | Buffer)[] = [];
  socket.on('message', (data: Buffer, binary) => messages.push(binary ? data : data.toString()));
  socket.on('error', () => {});
  const closed = new Promise<{ code: number; reason: string }>((resolve) =>
    socket.on('close', (code, reason) => resolve({ code, reason: reason.toString() })),
  );
  onTestFinished(() => socket.close());
  await once(socket, 'open');
  return { socket, messages, closed };
}
