import { Client, Protocol } from '@colyseus/sdk';
import { FREEZE, TARGET, TICKS, targetBytes } from '../game/messages.js';
import { STEP } from '../game/rules.js';
import { openSocket } from './socket.js';

// A Colyseus client has its seat before its socket, so `join` has only to name the world.

/** Sends what the SDK sends, and decodes nothing. */
export async function counter({ url }, meter) {
  const request = { method: 'POST', headers: { 'content-type': 'application/json' }, body: '{}' };
  const response = await fetch(`${url}/matchmake/joinOrCreate/bench`, request);
  if (!response.ok) throw new Error(`Colyseus gave no seat: ${await response.text()}`);
  const { processId, roomId, sessionId } = await response.json();
  let joined;
  const hasState = new Promise((resolve) => (joined = resolve));
  const socket = await openSocket(`${url}/${processId}/${roomId}?sessionId=${sessionId}`, function (data) {
    meter.bytes(data.length);
    if (data[0] === Protocol.ROOM_STATE_PATCH) meter.frame();
    else if (data[0] === Protocol.JOIN_ROOM) this.send(Uint8Array.of(Protocol.JOIN_ROOM));
    else if (data[0] === Protocol.ROOM_STATE) joined();
  });
  await hasState;
  return {
    join: () => roomId,
    steer: (x, y) => socket.send(Uint8Array.of(Protocol.ROOM_DATA_BYTES, TARGET, x >> 8, x, y >> 8, y)),
  };
}

export async function checker({ url }) {
  const room = await new Client(url).joinOrCreate('bench');
  room.reconnection.enabled = false;
  const ask = (type) =>
    new Promise((resolve) => {
      const stop = room.onMessage(type, (answer) => {
        stop();
        resolve(answer);
      });
      room.send(type);
    });
  const place = ({ x, y }) => ({ x: x * STEP, y: y * STEP });
  return {
    join: () => room.roomId,
    steer: (x, y) => room.sendBytes(TARGET, targetBytes(x, y)),
    ticks: () => ask(TICKS),
    async freeze() {
      const truth = await ask(FREEZE);
      const { cells = [], foods = [] } = room.state;
      const cell = ([key, row]) => ({ player: Number(key), ...place(row), radius: row.radius * STEP });
      return { truth, held: { cells: Array.from(cells, cell), foods: Array.from(foods, place) } };
    },
  };
}
