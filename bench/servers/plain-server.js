import { WebSocketServer } from 'ws';
import { TICK_MS } from '../game/rules.js';
import { announce, http } from './http.js';

/** A bare `ws` server. `join()` gives a client's `steer` and `freeze`, and `tick()` the message for all clients. */
export function servePlain({ join, tick }) {
  const server = new WebSocketServer({ server: http.listen(0, '127.0.0.1', announce) });
  let ticks = 0;
  server.on('connection', (socket) => {
    const player = join();
    socket.on('error', () => {});
    socket.on('message', (data, binary) => {
      if (binary) player.steer(data);
      else socket.send(JSON.stringify(String(data) === 'ticks' ? ticks : player.freeze()));
    });
  });

  let due = performance.now();
  (function run() {
    ticks++;
    const message = tick();
    for (const socket of server.clients) socket.send(message);
    due = Math.max(due + TICK_MS, performance.now() - TICK_MS);
    setTimeout(run, Math.max(1, due - performance.now()));
  })();
}
