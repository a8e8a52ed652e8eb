import { createHmac } from 'node:crypto';
import { connect, type Session, TickwellError } from 'tickwell/client';
import { auction } from './games/auction/game.js';
import { quarry } from './games/quarry/game.js';
import { auctionState, bid, botMoves, dig, locate, quarryState } from './moves.js';
import { request } from './request.js';
import { lookByText } from './text-player.js';

// Fills a server with data, and later visits it to report what is there.

export const PASSWORD = 'correct-horse';
const JWT_SECRET = 'a public secret, for recorded data alone';
const TEN_YEARS_SECONDS = 3650 * 86_400;

/** With these, no guest or ended world is pruned for a hundred years. */
export const SETTINGS = { guestDays: 36_500, retainMinutes: 52_560_000, jwtSecret: JWT_SECRET };

interface Address {
  readonly url: string;
  readonly port: number;
}

/** What a visit needs to get back in. */
export interface Keys {
  readonly tokens: Record<string, string | undefined>;
  readonly worlds: { quarry: number; auction: number; ended: number };
}

function jwt(): string {
  const parts = [{ alg: 'HS256' }, { sub: 'user-1', name: 'eve', exp: Date.UTC(2200, 0) / 1000 }];
  const signed = parts.map((part) => Buffer.from(JSON.stringify(part)).toString('base64url')).join('.');
  return `${signed}.${createHmac('sha256', JWT_SECRET).update(signed).digest('base64url')}`;
}

const codeOf = (error: unknown): string => (error instanceof TickwellError ? error.code : String(error));

/** Needs the admin `ada`. The players stay in their seats until `close`. */
export async function fill({ url, port }: Address) {
  const sessions = await Promise.all(Array.from({ length: 6 }, () => connect(url, { link: 'websocket' })));
  const [ada, bo, guest, eve, mallory, signedOut] = sessions;
  await ada.signIn('ada', PASSWORD);
  await bo.register('bo', PASSWORD);
  await guest.setName('Zoë 游客');
  await eve.signInWithJwt(jwt());
  await ada.mute((await mallory.register('mallory', PASSWORD)).id);
  await signedOut.signIn('bo', PASSWORD);
  const tokens = { ada: ada.token, guest: guest.token, mallory: mallory.token, signedOut: signedOut.token };
  await signedOut.signOut();
  for (const ban of [
    { name: 'mallory', reason: 'Cheating' },
    { address: '203.0.113.0/24', reason: 'Flooding' },
    { address: '198.51.100.7', reason: 'Spam', seconds: TEN_YEARS_SECONDS },
  ])
    await request(url, 'POST /api/admin/bans', ada.token, ban);

  const ended = (await ada.run(auction)).id;
  const winner = await guest.join(ended, { game: auction });
  await bid(await eve.join(ended, { game: auction }), 5);
  await bid(winner, 8);
  await winner.send('close');
  await winner.closed;

  const worlds = { ended, quarry: (await ada.run(quarry, { depth: 7 })).id, auction: (await ada.run(auction)).id };
  const miner = await ada.join(worlds.quarry, { game: quarry });
  await dig(await bo.join(worlds.quarry, { game: quarry }), 100);
  await lookByText(port, 'bo', PASSWORD, worlds.quarry);
  await dig(miner, 150);
  await dig(miner, 200);
  const bidder = await guest.join(worlds.auction, { game: auction });
  await bid(await eve.join(worlds.auction, { game: auction }), 10);
  await bid(bidder, 20);
  return {
    keys: { tokens, worlds } satisfies Keys,
    states: async () => ({ quarry: await quarryState(miner), auction: await auctionState(bidder) }),
    close: () => sessions.map((session) => session.close()),
  };
}

async function accountsOn(url: string, { tokens }: Keys) {
  const signIn = async (proof: object) => {
    const { body } = await request(url, 'POST /api/sessions', undefined, proof);
    return body.account ?? body.error.code;
  };
  const byToken = (token: string | undefined) =>
    request(url, 'GET /api/account', token).then(({ body }) => body.error?.code ?? body);
  return {
    accounts: {
      byPassword: await signIn({ name: 'bo', password: PASSWORD }),
      byWrongPassword: await signIn({ name: 'bo', password: 'wrong' }),
      byJwt: await signIn({ jwt: jwt() }),
      next: (await request(url, 'POST /api/guests')).body.account,
    },
    tokens: {
      admin: await byToken(tokens.ada),
      guest: await byToken(tokens.guest),
      signedOut: await byToken(tokens.signedOut),
      banned: await connect(url, { token: tokens.mallory }).then((session) => session.close(), codeOf),
    },
    bans: (await request(url, 'GET /api/admin/bans', tokens.ada)).body.items,
    mutes: (await request(url, 'GET /api/account/mutes', tokens.ada)).body,
  };
}

async function resultsOf(session: Session) {
  return {
    scores: [await session.leaderboard(quarry), await session.leaderboard(auction)],
    ratings: await session.leaderboard(auction, { by: 'rating' }),
    saved: await session.saved(quarry),
  };
}

/**
 * Takes the old seats back and plays on, then calls `serveGames` and plays on again. Every visit to the same data
 * reports the same, apart from `code`, which names the files that the two worlds' rules were built from.
 */
export async function visit({ url, port }: Address, keys: Keys, serveGames: () => Promise<unknown>) {
  const { tokens, worlds } = keys;
  const ada = await connect(url, { token: tokens.ada, link: 'websocket' });
  const guest = await connect(url, { token: tokens.guest, link: 'websocket' });
  try {
    const miner = await ada.join(worlds.quarry, { game: quarry });
    const bidder = await guest.join(worlds.auction, { game: auction });
    const states = async () => ({ quarry: await quarryState(miner), auction: await auctionState(bidder) });
    const code: string[] = [];
    const playOn = async (toX: number) => {
      code.push(await locate(miner), await locate(bidder));
      await botMoves(miner);
      return { dug: await dig(miner, toX), paid: await bid(bidder, toX), ...(await states()) };
    };
    const found = await states();
    const playedOn = await playOn(250);
    const textMode = await lookByText(port, 'bo', PASSWORD, worlds.quarry);
    await serveGames();
    const playedOnAgain = await playOn(300);
    // Scores and saves are stored by the time that this is answered.
    await miner.leave();
    const replay = await request(url, `GET /api/replays/${worlds.ended}/frames?span=600000`);
    const report = {
      found,
      playedOn,
      textMode,
      playedOnAgain,
      ...(await accountsOn(url, keys)),
      ...(await resultsOf(ada)),
      endedWorld: replay.body.frames.at(-1),
      nextWorld: (await ada.run(auction)).id,
    };
    return { code, report };
  } finally {
    ada.close();
    guest.close();
  }
}
