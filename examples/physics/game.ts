import RAPIER from '@dimforge/rapier2d-deterministic-compat';
import { defineGame, type Resource, t, type World } from 'tickwell';

// Rules are synchronous, so the WebAssembly is made ready while the file loads.
await RAPIER.init();

const TICK_MS = 20;
const MAX_CRATES = 100;
const CRATE_LIFE_MS = 120_000;

export const tumbler = defineGame({
  id: 'tumbler',
  name: 'Tumbler',
  description: 'Drop crates into a turning drum',
  tickMs: TICK_MS,
  seats: { max: 8 },
  space: { x: -5, y: -5, width: 10, height: 10 },
  tables: {
    crates: t.table({
      x: t.x(),
      y: t.y(),
      angle: t.angle(),
      droppedAt: t.int(),
      // Rapier's handles outlive a snapshot, and its objects do not. A handle is no whole number.
      body: t.number().visibleTo('nobody'),
    }),
  },
  inputs: { drop: { x: t.number({ min: -3, max: 3 }) } },
});

const physics: Resource<typeof tumbler, RAPIER.World> = {
  create() {
    const engine = new RAPIER.World({ x: 0, y: 9.81 });
    engine.timestep = TICK_MS / 1000;
    const drum = engine.createRigidBody(RAPIER.RigidBodyDesc.kinematicVelocityBased().setAngvel(1));
    for (const side of [-4, 4]) {
      engine.createCollider(RAPIER.ColliderDesc.cuboid(0.5, 4.5).setTranslation(side, 0), drum);
      engine.createCollider(RAPIER.ColliderDesc.cuboid(4.5, 0.5).setTranslation(0, side), drum);
    }
    return engine;
  },
  save: (engine) => engine.takeSnapshot(),
  load: (bytes) => RAPIER.World.restoreSnapshot(bytes),
  dispose: (engine) => engine.free(),
};

function drop(world: World<typeof tumbler>, x: number): void {
  const engine = world.resource(physics);
  const body = engine.createRigidBody(RAPIER.RigidBodyDesc.dynamic().setTranslation(x, 0));
  engine.createCollider(RAPIER.ColliderDesc.cuboid(0.2, 0.2).setRestitution(0.6), body);
  world.tables.crates.add({ x, y: 0, angle: 0, droppedAt: world.time, body: body.handle });
}

export default tumbler.rules({
  resources: { physics },
  durability: { snapshotMs: 2000 },
  start(world) {
    for (let x = -3; x <= 3; x++) drop(world, x);
  },
  on: {
    drop(world, _player, { x }) {
      if (world.tables.crates.size >= MAX_CRATES) return { reject: 'The drum is full' };
      drop(world, x);
    },
  },
  tick(world) {
    const engine = world.resource(physics);
    engine.step();
    // Clients and the state hash see only the tables, so each tick copies the bodies there.
    for (const crate of world.tables.crates) {
      const body = engine.getRigidBody(crate.body);
      const { x, y } = body.translation();
      Object.assign(crate, { x, y, angle: body.rotation() });
      if (world.time - crate.droppedAt < CRATE_LIFE_MS) continue;
      engine.removeRigidBody(body);
      world.tables.crates.remove(crate);
    }
  },
});
