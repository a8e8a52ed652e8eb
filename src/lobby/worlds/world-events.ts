import { EventEmitter } from 'node:events';
import type { WorldInfo } from '../../wire/messages/lobby.js';

/** Tells of each public world that starts or ends, on any node. Any number of clients may listen. */
export class WorldEvents extends EventEmitter<{ started: [world: WorldInfo]; ended: [id: number, reason: string] }> {
  constructor() {
    super();
    this.setMaxListeners(0);
  }
}
