import { expect, test } from 'vitest';
import { DeadlineClock } from '../support/in-memory/deadline-clock.js';
import { serverHere, sessionOn } from '../support/process/servers.js';
import { until } from '../support/until.js';

const TICKS = 50;

test('200 clients play arena and each gets every tick, while the 201st spectates until one leaves', async () => {
  const server = await serverHere({ games: ['arena'], demo: false }, new DeadlineClock());
  const sessions = await Promise.all(Array.from({ length: 201 }, () => sessionOn(server)));
  const seats = await Promise.all(sessions.slice(0, 200).map((session) => session.play('arena')));
  const late = await sessions[200].play('arena');
  expect(await sessions[0].worlds()).toMatchObject([{ players: 200, spectators: 1 }]);
  expect(new Set(seats.map(({ player }) => player)).size).toBe(200);
  expect(late.status).toBe('spectating');

  const watched = [...seats, late].map((seat, i) => {
    const frames: number[][] = [];
    seat.control({ x: (i * 97) % 1920, y: (i * 53) % 1080 });
    seat.onFrame(() => frames.push([seat.tick, seat.time]));
    return frames;
  });
  await until(() => watched.every((frames) => frames.length > TICKS));
  for (const frames of watched) {
    // The calls for a seat's first frames wait until its taker could listen, and may all see the newest tick.
    const [tick, time] = frames[0];
    const settled = frames.slice(frames.findLastIndex(([seen]) => seen === tick));
    expect(settled).toEqual(settled.map((_, i) => [tick + i, time + 40 * i]));
  }
  expect(late.state.cells).toHaveLength(200);

  await seats[7].leave();
  await until(() => late.status === 'playing');
  expect(late.mine.cells).toHaveLength(1);
  expect(await sessions[0].worlds()).toMatchObject([{ players: 200, spectators: 0 }]);
});
