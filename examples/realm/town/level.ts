import { readTiled } from '../tiled.js';
import type { TileMap } from '../tiles.js';

export const townLevel = (json: unknown): TileMap =>
  readTiled('maps/town.json', json, {
    required: ['spawn', 'door', 'landing', 'bank', 'shopkeeper'],
    optional: ['villager'],
  });
