import type { Square } from 'chess.js';
import { COLOR_NAMES } from '../../wording.js';
import type { SquareView } from '../game-view.js';
import { element, PIECE_NAMES, pieceElement } from './elements.js';

const ARROWS: Record<string, [across: number, down: number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};
/** The near king's pawn for White, where the keyboard starts. */
const FIRST_FOCUS = 52;
const DRAG_PX = 6;

const within = (line: number): number => Math.max(0, Math.min(7, line));

function paint(button: HTMLElement, view: SquareView, index: number): void {
  const { square, piece, isMovable, isPicked, isTarget, isLastMove, isInCheck } = view;
  const [column, row] = [index % 8, Math.floor(index / 8)];
  const marks = { dark: (column + row) % 2, movable: isMovable, target: isTarget, last: isLastMove, check: isInCheck };
  for (const [name, isOn] of Object.entries(marks)) button.classList.toggle(name, !!isOn);
  const occupant = piece && `${COLOR_NAMES[piece.color]} ${PIECE_NAMES[piece.type]}`;
  button.ariaLabel = [square, occupant, isTarget && 'legal move'].filter(Boolean).join(', ');
  button.ariaPressed = String(isPicked);
  Object.assign(button.dataset, { square, rank: column ? '' : square[1], file: row < 7 ? '' : square[0] });
  button.replaceChildren(...(piece ? [pieceElement(piece)] : []));
}

/** Makes the 64 squares, for clicks, taps, drags and keys. They stay, so none loses the focus. The result draws on them. */
export function makeBoard(
  board: HTMLElement,
  choose: (square: Square | undefined) => void,
): (squares: readonly SquareView[]) => void {
  const buttons = Array.from({ length: 64 }, () => element('button', 'square'));
  let squares: readonly SquareView[] = [];
  let drag: { button: HTMLElement; x: number; y: number; hasMoved: boolean; wasPicked: boolean } | undefined;

  function makeTabStop(index: number): void {
    for (const button of buttons) button.tabIndex = button === buttons[index] ? 0 : -1;
  }

  function endDrag(): void {
    drag?.button.classList.remove('dragged');
    drag = undefined;
  }

  buttons.forEach((button, index) => {
    button.onfocus = () => makeTabStop(index);
    button.onkeydown = (event) => {
      if (event.key === 'Escape') choose(undefined);
      if (!(event.key in ARROWS) || event.altKey || event.metaKey) return;
      event.preventDefault();
      const [across, down] = ARROWS[event.key];
      buttons[within(Math.floor(index / 8) + down) * 8 + within((index % 8) + across)].focus();
    };
    // A press on one's own piece may become a drag, so the pointer's events deal with it. A key's click has no `detail`.
    button.onclick = ({ detail }) => void ((!detail || !squares[index].isMovable) && choose(squares[index].square));
    button.onpointerdown = ({ button: pressed, pointerId, clientX: x, clientY: y }) => {
      const { square, isMovable, isPicked } = squares[index];
      if (pressed || !isMovable || drag) return;
      drag = { button, x, y, hasMoved: false, wasPicked: isPicked };
      button.setPointerCapture(pointerId);
      if (!isPicked) choose(square);
    };
    button.onpointermove = ({ clientX, clientY }) => {
      if (drag?.button !== button) return;
      const [x, y] = [clientX - drag.x, clientY - drag.y];
      drag.hasMoved ||= Math.hypot(x, y) > DRAG_PX;
      button.classList.toggle('dragged', drag.hasMoved);
      button.style.setProperty('--drag', `${x}px ${y}px`);
    };
    button.onpointerup = ({ clientX, clientY }) => {
      if (drag?.button !== button) return;
      const { wasPicked } = drag;
      endDrag();
      const under = buttons.indexOf(document.elementFromPoint(clientX, clientY) as HTMLButtonElement);
      if (under !== index || wasPicked) choose(squares[under]?.square);
    };
    button.onpointercancel = endDrag;
  });
  makeTabStop(FIRST_FOCUS);
  board.replaceChildren(...buttons);

  return (next) => {
    squares = next;
    for (const [index, view] of next.entries()) paint(buttons[index], view, index);
  };
}
