// The clients of `floor` and `cbor`.
import { decode } from 'cbor-x';
import { targetBytes } from '../game/messages.js';
import { openSocket } from './socket.js';

export async function counter({ url }, meter) {
  const socket = await openSocket(url, (data) => {
    meter.bytes(data.length);
    meter.frame();
  });
  return { steer: (x, y) => socket.send(targetBytes(x, y)) };
}

export async function checker({ url, hasState }) {
  let held;
  let answer;
  const socket = await openSocket(url, (data, binary) => {
    if (!binary) answer(JSON.parse(data));
    else if (hasState) held = decode(data);
  });
  const ask = (question) =>
    new Promise((resolve) => {
      answer = resolve;
      socket.send(question);
    });
  return {
    steer: (x, y) => socket.send(targetBytes(x, y)),
    ticks: () => ask('ticks'),
    freeze: async () => ({ truth: await ask('freeze'), held }),
  };
}
