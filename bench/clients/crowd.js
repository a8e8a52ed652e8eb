import { SENDS_PER_SECOND } from '../game/loads.js';

const AT_ONCE = 50;

/** Calls `make(index)` `count` times, a few at a time, and lists the results. */
export async function gather(count, make) {
  const made = new Array(count);
  let next = 0;
  const lane = async () => {
    for (let index = next++; index < count; index = next++) made[index] = await make(index);
  };
  await Promise.all(Array.from({ length: AT_ONCE }, lane));
  return made;
}

/** Has each client send its target, with the sends spread evenly in time. The result stops them. */
export function steerAll(clients, { width, height, retarget }, tally) {
  const anywhere = () => ({ x: Math.floor(Math.random() * width), y: Math.floor(Math.random() * height) });
  const targets = clients.map(anywhere);
  const start = performance.now();
  let turn = 0;
  const timer = setInterval(() => {
    const due = Math.floor(((performance.now() - start) / 1000) * SENDS_PER_SECOND * clients.length);
    // After a stall, each client sends once. The tally shows what was missed.
    for (turn = Math.max(turn, due - clients.length); turn < due; turn++) {
      const index = turn % clients.length;
      if (Math.random() < retarget) targets[index] = anywhere();
      clients[index].steer(targets[index].x, targets[index].y);
      tally.sends++;
    }
  }, 1);
  return () => clearInterval(timer);
}

/** Has one client send the input that throws, so many times a second. The result stops it. */
export function keepSlipping(client, perSecond) {
  const start = performance.now();
  let sent = 0;
  const timer = setInterval(() => {
    for (const due = ((performance.now() - start) / 1000) * perSecond; sent < due; sent++) client.slip();
  }, 1);
  return () => clearInterval(timer);
}
