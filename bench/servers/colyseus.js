// The rules run on plain objects, and only rounded values reach the schema, so a change too small to show costs nothing.
import { Room, Server } from '@colyseus/core';
import { Encoder, StateView, schema, t } from '@colyseus/schema';
import { WebSocketTransport } from '@colyseus/ws-transport';
import { FREEZE, steer, TARGET, TICKS } from '../game/messages.js';
import { PlainWorld } from '../game/plain-world.js';
import { HZ, STEP } from '../game/rules.js';
import { ViewGrid } from './colyseus-views.js';
import { announce, http, load } from './http.js';

if (Math.max(load.width, load.height) / STEP >= 2 ** 16) throw new Error('This map is too large for 16-bit fields');
// All the views of a tick are encoded into one buffer, and growing it means encoding again.
if (load.view) Encoder.BUFFER_SIZE = 256 * 1024;

const viewed = (field) => (load.view ? field.view() : field);
const Food = schema({ x: t.uint16(), y: t.uint16() }, 'Food');
const Cell = schema({ x: t.uint16(), y: t.uint16(), radius: t.uint8() }, 'Cell');
// A cell's key is its player's number, which is shorter than a session id. Food needs no key.
const State = schema({ cells: viewed(t.map(Cell)), foods: viewed(t.set(Food)) }, 'State');

let ticks = 0;

class Arena extends Room {
  maxClients = load.players;
  state = new State();
  views = load.view && new ViewGrid(load);
  world = new PlainWorld(load, (food) => this.show(food));

  onCreate() {
    for (const food of this.world.foods) {
      food.synced = new Food();
      this.state.foods.add(food.synced);
      this.show(food);
    }
    this.onMessageBytes(TARGET, (client, bytes) => steer(client.userData, bytes));
    this.onMessage(TICKS, (client) => client.send(TICKS, ticks / load.worlds));
    this.onMessage(FREEZE, (client) =>
      client.send(FREEZE, this.world.freeze(client.userData), { afterNextPatch: true }),
    );
    // `setTimestep` would lose a few ticks in a hundred to late timers, at any load. This makes them up.
    this.setFixedTimestep(() => this.tick(), HZ);
    // One timer, and one patch straight after each tick.
    this.patchRate = null;
  }

  onJoin(client) {
    const cell = this.world.join();
    client.userData = cell;
    cell.synced = new Cell();
    this.state.cells.set(String(cell.player), cell.synced);
    if (this.views) cell.viewer = this.views.viewer((client.view = new StateView()));
    this.showCell(cell);
  }

  show(item) {
    item.synced.x = Math.round(item.x / STEP);
    item.synced.y = Math.round(item.y / STEP);
    this.views?.place(item);
  }

  showCell(cell) {
    cell.synced.radius = Math.round(cell.radius / STEP);
    this.show(cell);
    this.views?.look(cell.viewer, cell);
  }

  tick() {
    ticks++;
    this.world.tick();
    for (const cell of this.world.cells) this.showCell(cell);
    this.broadcastPatch();
  }
}

const server = new Server({ transport: new WebSocketTransport({ server: http, pingInterval: 0 }), greet: false });
server.define('bench', Arena);
await server.listen(0, '127.0.0.1');
announce();
