import { connect, type Session, TickwellError } from 'tickwell/client';
import { auction } from './games/auction/game.js';
import { quarry } from './games/quarry/game.js';
import { bid, botMoves, dig, frameWhere } from './moves.js';

/** Plays both games over one kind of link, and reports what does not depend on chance. */
export async function play(url: string, link: 'websocket' | 'udp') {
  const open = (): Promise<Session> => connect(url, { link: link === 'udp' ? 'auto' : link });
  const [one, other] = [await open(), await open()];
  try {
    const { name, guest } = await one.setName(`over ${link}`);
    const seat = await one.play(quarry, { options: { depth: 4 }, private: true });
    await frameWhere(seat, () => one.stats.link === link);
    const removed: string[] = [];
    seat.onRemove('rocks', (_rock, how) => removed.push(how));
    await dig(seat, 200);
    await botMoves(seat);
    const [miner] = seat.mine.miners;
    const watcher = await other.join(seat.invite, { game: quarry, spectate: true });
    await frameWhere(watcher, () => watcher.state.rocks.length);
    const chat = new Promise<string>((resolve) => watcher.onChat(({ text }) => resolve(text)));
    await seat.say('Hello ⛏');
    const inQuarry = {
      link: one.stats.link,
      level: seat.level,
      miner: { name: miner.name, x: miner.x, tired: miner.tired, carries: miner.bag.length },
      rocks: [seat.state.rocks.length, seat.interpolated().carts.length, ...removed],
      plans: seat.state.plans.map(({ text }) => text),
      watched: [watcher.status, ...watcher.state.rocks.map(({ tag }) => tag)],
      chat: await chat,
    };
    await Promise.all([seat.leave(), watcher.leave()]);

    const [bidder, rival] = await Promise.all([one.queue(auction), other.queue(auction)]);
    const paid = await bid(bidder, 3);
    const tooLow = await rival.send('bid', { amount: 2 });
    const shownHands = rival.state.hands.filter(({ cards }) => cards).length;
    await bidder.send('close');
    return {
      account: { name, guest },
      inQuarry,
      inAuction: { paid, tooLow, shownHands, closed: await rival.closed },
      games: (await one.games()).map(({ id }) => id),
      savedFinds: ((await one.saved(quarry)).finds as string[]).length,
      refusal: await one.play('chess').catch((error) => error instanceof TickwellError && error.code),
    };
  } finally {
    one.close();
    other.close();
  }
}
