import type { World } from 'tickwell';
import { walk } from '../step.js';
import type { Town } from './game.js';

const SPEED = 0.06;
/** The chance in each tick that a villager thinks of somewhere else to be. */
const RESTLESSNESS = 0.015;

export function placeNpcs(world: World<Town>): void {
  world.tables.npcs.clear();
  for (const { kind, name, says, x, y, wander } of world.level.places) {
    if (kind === 'shopkeeper' || kind === 'villager')
      world.tables.npcs.add({ kind, name, says, x, y, home: { x, y }, goal: { x, y }, wander });
  }
}

export function moveVillagers(world: World<Town>): void {
  const { random } = world;
  for (const npc of world.tables.npcs) {
    if (npc.kind !== 'villager' || !npc.wander) continue;
    if (random.float() < RESTLESSNESS) {
      const { home, wander } = npc;
      npc.goal = { x: home.x + random.int(-wander, wander), y: home.y + random.int(-wander, wander) };
    }
    walk(world.level, npc, npc.goal, SPEED);
  }
}
