// No game: what it costs to read each client's inputs and write it one message a tick.
import { steer } from '../game/messages.js';
import { servePlain } from './plain-server.js';

const MESSAGE = Buffer.alloc(200);

servePlain({
  join() {
    const cell = {};
    return { steer: (bytes) => steer(cell, bytes) };
  },
  tick: () => MESSAGE,
});
