// What clients send to the peers.

/** The types of Colyseus's messages. */
export const TARGET = 0;
export const TICKS = 1;
export const FREEZE = 2;

export const targetBytes = (x, y) => Uint8Array.of(x >> 8, x, y >> 8, y);

export function steer(cell, bytes) {
  cell.targetX = (bytes[0] << 8) | bytes[1];
  cell.targetY = (bytes[2] << 8) | bytes[3];
}
