import { PROMOTIONS } from '../../game.js';
import type { Action, GameView, SideView } from '../game-view.js';
import type { Play, Screen } from '../play.js';
import { makeBoard } from './board.js';
import { clock, element, find, PIECE_NAMES, pieceElement, setText } from './elements.js';
import { ask } from './question.js';

const LABELS: Record<Action, string> = {
  callBot: 'Play the computer',
  offerDraw: 'Offer a draw',
  acceptDraw: 'Accept the draw',
  declineDraw: 'Decline',
  resign: 'Resign',
  abort: 'Abort',
  remove: 'Remove from my games',
};

function drawSide(selector: string, { color, name, deadline }: SideView): void {
  const king = pieceElement({ type: 'k', color });
  find(selector).replaceChildren(king, element('bdi', '', name), deadline ? clock(deadline) : '');
}

function drawMoves(moves: readonly string[]): void {
  const list = find('#moves');
  if (list.querySelectorAll('span').length === moves.length) return;
  const cells = moves.map((san, ply) => element('span', ply === moves.length - 1 ? 'latest' : '', san));
  list.replaceChildren(...cells.flatMap((_, ply) => (ply % 2 ? [] : element('li', '', ...cells.slice(ply, ply + 2)))));
  list.scrollTop = list.scrollHeight;
  setText('#spoken', moves.at(-1) ?? '');
}

/** Shows the board and its panel, and passes on what the player does with them. */
export function gameScreen({ choose, act }: Play): Screen {
  const drawBoard = makeBoard(find('#board'), choose);
  const buttons = (Object.keys(LABELS) as Action[]).map((action) => ({
    action,
    button: Object.assign(element('button', '', LABELS[action]), { onclick: () => act(action) }),
  }));
  find('#actions').replaceChildren(...buttons.map(({ button }) => button));
  const link = find<HTMLInputElement>('#invite input');
  Object.assign(link, { value: location.href, onfocus: () => link.select() });
  find('#wait').hidden = true;
  find('#table').hidden = find('#game').hidden = false;

  return {
    show(view: GameView) {
      drawBoard(view.squares);
      drawSide('#near', view.near);
      drawSide('#far', view.far);
      drawMoves(view.moves);
      setText('#status', view.status);
      setText('#terms', view.terms);
      setText('#offer', view.offer);
      find('#invite').hidden = !view.wantsFriend;
      for (const { action, button } of buttons) button.hidden = !view.actions.includes(action);
    },
    complain: (reason) => setText('#banner', reason),
    choosePromotion: (color) =>
      ask(
        'Promote to',
        PROMOTIONS.map((type) => ({ value: type, label: PIECE_NAMES[type], picture: pieceElement({ type, color }) })),
      ),
    confirm: async (action) =>
      !!(await ask(`${LABELS[action]} this game?`, [{ value: action, label: `Yes, ${LABELS[action].toLowerCase()}` }])),
    goHome: () => location.replace('./'),
  };
}
