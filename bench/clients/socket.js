import { WebSocket } from 'ws';

/** The cheapest WebSocket that `ws` makes. A close by the server is a fault. */
export function openSocket(url, onMessage) {
  const socket = new WebSocket(String(url).replace('http', 'ws'), {
    perMessageDeflate: false,
    skipUTF8Validation: true,
  });
  socket.on('message', onMessage);
  socket.on('close', (code, reason) => {
    throw new Error(`The server closed a connection: ${code} ${reason}`);
  });
  return new Promise((resolve) => socket.once('open', () => resolve(socket)));
}
