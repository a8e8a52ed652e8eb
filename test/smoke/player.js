// Runs on the Node under test, with the SDK of the install under test. It prints the account and its wins so far.
import { setImmediate } from 'node:timers/promises';
import { connect } from 'tickwell/client';

const [url, visit] = process.argv.slice(2);
const credentials = ['smoker', 'a long password'];

/** Plays until it has won a round on this link. */
async function win(session, link) {
  const seat = await session.play('rps');
  const round = (hand) =>
    new Promise((resolve) => {
      const stop = seat.onEvent('round', (result) => {
        stop();
        resolve(result);
      });
      seat.send('play', { hand });
    });
  // A datagram link opens beside the socket, and tells of it only in the stats.
  while (session.stats.link !== link) await setImmediate();
  while ((await round('rock')).machine !== 'scissors');
  const used = session.stats.link;
  await seat.leave();
  return used;
}

const links = [];
if (visit === 'first') {
  for (const link of ['websocket', 'udp']) {
    const session = await connect(url, { link: link === 'udp' ? 'auto' : link });
    await (links.length ? session.signIn(...credentials) : session.register(...credentials));
    links.push(await win(session, link));
    session.close();
  }
}

const session = await connect(url);
await session.signIn(...credentials);
const { own } = await session.leaderboard('rps');
console.log(JSON.stringify({ links, name: session.account.name, wins: own?.value }));
session.close();
