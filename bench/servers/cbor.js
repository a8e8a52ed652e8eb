// The whole state as plain CBOR maps, encoded once a tick and sent to all.
import { Encoder, FLOAT32_OPTIONS } from 'cbor-x';
import { steer } from '../game/messages.js';
import { PlainWorld } from '../game/plain-world.js';
import { STEP } from '../game/rules.js';
import { servePlain } from './plain-server.js';

const world = new PlainWorld(JSON.parse(process.argv[2]));
// 32 bits hold a rounded place exactly.
const encoder = new Encoder({ useRecords: false, variableMapSize: true, useFloat32: FLOAT32_OPTIONS.ALWAYS });
const round = (value) => Math.round(value / STEP) * STEP;

servePlain({
  join() {
    const cell = world.join();
    return { steer: (bytes) => steer(cell, bytes), freeze: () => world.freeze(cell) };
  },
  tick() {
    world.tick();
    return encoder.encode({
      cells: world.cells.map(({ player, x, y, radius }) => ({
        player,
        x: round(x),
        y: round(y),
        radius: round(radius),
      })),
      foods: world.foods.map(({ x, y }) => ({ x: round(x), y: round(y) })),
    });
  },
});
