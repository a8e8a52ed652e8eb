// Times the lobby's commands, one at a time, as the worlds grow in number.
import { connectOwner, quantile, runWorlds } from './lobby.js';
import { connectGuest } from './tickwell.js';

const COUNTS = [100, 1000, 8900, 9900];
const ROUNDS = 40;

/** The median milliseconds of each command. */
async function timeCommands(owner, guest) {
  const times = {};
  async function time(name, connection, command, args) {
    const began = performance.now();
    const result = await connection.ask(command, args);
    (times[name] ??= []).push(performance.now() - began);
    return result;
  }
  for (let round = 0; round < ROUNDS; round++) {
    const { id } = await time('run', owner, 'run', { game: 'still', options: { mode: 1 } });
    // Every other world has a free seat and is older, but has other options.
    await time('play', guest, 'play', { game: 'still', options: { mode: 1 } });
    await time('resume', guest, 'play', { game: 'still', resume: 'any' });
    await time('seats', guest, 'seats', {});
    await time('kill', owner, 'kill', { world: id });
    await time('play private', guest, 'play', { game: 'still', private: true });
    await guest.ask('leave', {});
    await time('play new', guest, 'play', { game: 'still', options: { mode: 2 } });
    await guest.ask('leave', {});
  }
  return Object.fromEntries(Object.entries(times).map(([name, all]) => [name, quantile(all, 0.5)]));
}

export default async function manyWorlds(job) {
  const [owner, guest] = await Promise.all([connectOwner(job), connectGuest(job)]);
  await timeCommands(owner, guest);
  const rows = [];
  for (const [i, worlds] of COUNTS.entries()) {
    const added = worlds - (COUNTS[i - 1] ?? 0);
    const ms = await runWorlds(owner, added);
    rows.push({ worlds, added, seconds: ms / 1000, commandMs: await timeCommands(owner, guest) });
  }
  for (const connection of [owner, guest]) connection.close();
  return rows;
}
