import { connect, type Session, type TickwellError } from 'tickwell/client';
import { chess } from '../game.js';
import { redrawClocks, setClocks } from './draw/elements.js';
import { drawBanner, drawLayout, drawLostSeat, drawName, drawWait } from './draw/frame.js';
import { gameScreen } from './draw/game.js';
import { drawLeaderboard, drawMyGames } from './draw/lists.js';
import { enter, leadsToGame } from './enter.js';
import { listView } from './list-view.js';
import { type Play, play } from './play.js';
import './style.css';

const CLOCK_MS = 20_000;
/** An admin's announcement is a chat message from this id. */
const ADMIN = 0;
const GONE = ['unknown-invite', 'unknown-world', 'bad-request'];

const complain = (error: Error): void => drawBanner(error.message);
const goHome = (): void => location.replace('./');

function offerName(session: Session): void {
  const show = (): void =>
    drawName(session.account?.name ?? '', (name) => session.setName(name).catch(complain).finally(show));
  session.onAccount(show);
  show();
}

async function openGame(session: Session, query: URLSearchParams): Promise<number> {
  drawWait('Opening the game…', '', goHome);
  const seat = await enter(session, query, ({ rating }) =>
    drawWait(
      'Looking for an opponent…',
      `Your rating is ${Math.round(rating)}. Keep this page open until the game starts.`,
      () => session.leaveQueue(),
    ),
  );
  const screen = gameScreen({ choose: (square) => playing.choose(square), act: (action) => playing.act(action) });
  const playing: Play = play(seat, screen);
  seat.onPause((sentence) => drawBanner(sentence ?? ''));
  seat.onChat(({ from, text }) => from.id === ADMIN && drawBanner(text));
  void seat.closed.then(({ code, message }) =>
    code === 'replaced' ? drawLostSeat('This game is open elsewhere.') : drawBanner(message),
  );
  return seat.world;
}

function showRefusal({ code, message }: TickwellError): void {
  if (code === 'cancelled') goHome();
  else if (GONE.includes(code))
    drawWait('This game is not here', 'It has been put away, or the link is wrong.', goHome);
  else drawWait('The game cannot be opened', message, goHome);
}

// Each game is a page of its own, reached by a plain link. So reload, Back, Forward and new tabs need no code.
async function start(): Promise<void> {
  const query = new URLSearchParams(location.search);
  const isGame = leadsToGame(query);
  drawLayout(isGame ? 'game' : 'home');
  setInterval(redrawClocks, CLOCK_MS);
  const session = await connect(new URL('../..', location.href), {
    reconnectMs: Infinity,
    onWait: (wait) => drawBanner(wait?.message ?? ''),
  });
  session.onStatus((status) =>
    drawBanner({ connected: '', reconnecting: 'Reconnecting…', closed: 'Disconnected' }[status]),
  );
  offerName(session);
  session.now().then(setClocks, complain);

  let games: ReturnType<typeof listView> = [];
  session.onMyWorlds((worlds) => {
    games = listView(worlds);
    drawMyGames(games, session.seat?.world);
    // A game that has just ended changes a note, and the ratings with it.
    if (!isGame) session.leaderboard(chess, { by: 'rating', limit: 10 }).then(drawLeaderboard, complain);
  });
  if (isGame) await openGame(session, query).then((world) => drawMyGames(games, world), showRefusal);
}

start().catch(complain);
