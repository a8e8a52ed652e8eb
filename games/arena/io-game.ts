import { Encoder } from 'cbor-x/encode';
import type { Adapter } from 'tickwell';
import type { arena } from './game.js';

// Left to its defaults, the encoder uses tags that only cbor-x can read.
const cbor = new Encoder({ useRecords: false, variableMapSize: true });

/** A target further off than this is brought nearer along the same line, to fit the game's controls. */
const FURTHEST = 2 ** 40;

function targetIn(message: string | Uint8Array): { x: number; y: number } | undefined {
  try {
    const { x, y } = JSON.parse(typeof message === 'string' ? message : '');
    if (!Number.isInteger(x) || !Number.isInteger(y)) return undefined;
    const scale = FURTHEST / Math.max(FURTHEST, Math.abs(x), Math.abs(y));
    return { x: Math.round(x * scale), y: Math.round(y * scale) };
  } catch {
    return undefined;
  }
}

/** Serves the clients that send their target as JSON and take the whole state as CBOR. */
export const ioGame: Adapter<typeof arena> = {
  open(client) {
    if (client.player) client.write(cbor.encode({ id: client.player }));
    return {
      receive(message) {
        const target = targetIn(message);
        if (target) client.control(target);
      },
    };
  },
  broadcast: ({ cells, foods }) =>
    cbor.encode({
      timestamp: Date.now(),
      states: cells.map(({ player, x, y, radius }) => [player, x, y, radius]),
      foods: foods.map(({ x, y }) => [x, y]),
    }),
};
