import type { Color, Square } from 'chess.js';
import type { Promotion } from '../game.js';
import type { ChessSeat } from './enter.js';
import { type Action, type GameView, gameView, movesFrom, ownSide } from './game-view.js';

/** What playing needs of whatever draws it. */
export interface Screen {
  show(view: GameView): void;
  complain(reason: string): void;
  choosePromotion(color: Color): Promise<Promotion | undefined>;
  confirm(action: Action): Promise<boolean>;
  goHome(): void;
}

export interface Play {
  /** Picks a piece up, moves the one that is picked, or puts it back. */
  choose(square: Square | undefined): Promise<void>;
  act(action: Action): Promise<void>;
}

const INPUTS = {
  callBot: 'callBot',
  offerDraw: 'offerDraw',
  acceptDraw: 'offerDraw',
  declineDraw: 'declineDraw',
  resign: 'resign',
  abort: 'resign',
} as const;

/** Turns what the player does into inputs, and keeps the screen up to date. */
export function play(seat: ChessSeat, screen: Screen): Play {
  let picked: Square | undefined;
  let hasSaidSeen = false;
  const report = (result: { ok: true } | { reason: string }): void =>
    screen.complain('reason' in result ? result.reason : '');

  function show(): void {
    screen.show(gameView(seat, picked));
    // A result in a tab that nobody looks at is still news.
    const isNews = seat.status === 'playing' && seat.state.globals.result && !ownSide(seat)?.sawResult;
    if (!isNews || hasSaidSeen || document.hidden) return;
    hasSaidSeen = true;
    void seat.send('sawResult').then(({ ok }) => (hasSaidSeen = ok));
  }

  seat.onFrame(show);
  seat.onStatus(show);
  seat.onPause(show);
  document.addEventListener('visibilitychange', show);
  show();

  return {
    async choose(square) {
      const move = movesFrom(seat, picked).find(({ to }) => to === square);
      const isMovable = gameView(seat, picked).squares.some((each) => each.square === square && each.isMovable);
      picked = isMovable && square !== picked ? square : undefined;
      show();
      if (!move) return;
      const promotion = move.promotion && (await screen.choosePromotion(move.color));
      if (move.promotion && !promotion) return;
      report(await seat.send('move', { from: move.from, to: move.to, promotion }));
    },
    async act(action) {
      if (action === 'remove') return seat.leave().then(screen.goHome);
      if ((action === 'resign' || action === 'abort') && !(await screen.confirm(action))) return;
      report(await seat.send(INPUTS[action]));
    },
  };
}
