import { defineGame } from 'tickwell';
import { expect, test } from 'vitest';
import { WATCH_MS } from '../../src/lobby/worlds/resume.js';
import { simulated } from '../support/in-memory/simulated.js';

test.for([40, undefined])(
  'with a tickMs of %s, serverTime stands still in a pause and goes on from there',
  async (tickMs) => {
    let isBroken = true;
    const schema = { id: 'alarm', name: 'Alarm', tickMs, seats: { max: 2 }, timers: { ring: {} } };
    const game = defineGame(schema).rules({
      start: (world) => world.timers.set('ring', { afterMs: 2000 }),
      onTimer: {
        ring() {
          if (isBroken) throw new Error('Broken');
        },
      },
    });
    const { clock, play, services, settled } = await simulated(game);
    const { seat, wire } = await play({ latencyMs: 10 }, 'websocket');
    await clock.run(2500);
    const pausedAt = seat.serverTime;
    expect(seat.paused).toBeDefined();
    const near = (ms: number) => expect.toSatisfy((time: number) => Math.abs(time - ms) < 100);
    expect(pausedAt).toEqual(near(2000));
    await clock.run(5000);
    expect(seat.serverTime).toBe(pausedAt);
    wire.breakSocket();
    await clock.run(3000);
    // The world goes on from its last good step, which without ticks may be a second earlier.
    const { time } = seat;
    expect(seat).toMatchObject({ status: 'playing', paused: expect.any(String), serverTime: time });

    const atResume = [];
    seat.onPause(() => atResume.push(seat.serverTime));
    isBroken = false;
    await settled((await services.lobby.deps.worlds.find(seat.world)).resume());
    expect(atResume).toEqual([time]);
    // A resume answers once it has watched the world for a while.
    expect(seat.serverTime).toEqual(near(time + WATCH_MS));
  },
);
