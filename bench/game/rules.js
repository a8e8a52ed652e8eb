// The movement and eating of games/arena, with a lower cap on the radius. Every server runs these functions.

export const TICK_MS = 40;
export const HZ = 1000 / TICK_MS;
/** Clients are told places and radii to the nearest step. */
export const STEP = 0.25;
export const START_RADIUS = 10;
export const FOOD_AREA = 5;
const MAX_RADIUS = 60;

function distance(a, b) {
  const dx = a.x - b.x;
  const dy = a.y - b.y;
  return Math.sqrt(dx * dx + dy * dy);
}

export function move(cell, map) {
  const { x, y, targetX, targetY } = cell;
  if (targetX === undefined) return;
  const dx = targetX - x;
  const dy = targetY - y;
  const share = Math.min(1, TICK_MS / 5 / Math.sqrt(cell.radius / 10) / Math.sqrt(dx * dx + dy * dy));
  cell.x = Math.max(0, Math.min(map.width, x + dx * share));
  cell.y = Math.max(0, Math.min(map.height, y + dy * share));
}

export const eatsFood = (cell, food) => distance(cell, food) < cell.radius;
export const eatsCell = (cell, other) => distance(cell, other) < cell.radius - other.radius;

export function grow(cell, area) {
  cell.radius = Math.min(MAX_RADIUS, Math.sqrt(cell.radius * cell.radius + area));
}
