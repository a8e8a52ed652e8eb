import type { State } from 'tickwell';
import type { Seat } from 'tickwell/client';
import { type Card, worthOf } from '../cards.js';
import { chipsBefore } from '../chips.js';
import { STAKE, type thirtyOne } from '../game.js';
import { blanks, cardFace, element, find } from './elements.js';

type OwnSeat = Seat<typeof thirtyOne>;
type Sitter = State<typeof thirtyOne>['seats'][number];

/** The places of the cards that the player has picked for a swap: one of their own, and one on the table. */
export type Picked = { give?: number; take?: number };

const worthText = (cards: readonly Card[]): string => String(worthOf(cards)).replace('.5', '½');
const isOwnTurn = ({ status, paused, state, player }: OwnSeat): boolean =>
  status === 'playing' && !paused && state.globals.turn === player;

function statusOf(seat: OwnSeat): string {
  const { globals, seats } = seat.state;
  if (seat.status === 'reconnecting') return 'Reconnecting…';
  if (seat.paused) return `${seat.paused}.${seat.player ? ' Your seat is kept.' : ''}`;
  if (globals.phase === 'waiting')
    return seats.filter(({ away }) => !away).length < 2 ? 'Waiting for another player' : 'Shuffling…';
  if (isOwnTurn(seat)) return globals.knocked ? 'Your last turn' : 'Your turn';
  const mover = seats.find(({ player }) => player === globals.turn);
  if (mover) return mover.away ? `Waiting for ${mover.name} to come back` : `${mover.name} is thinking`;
  if (globals.bank === 'unreachable') return 'Waiting for the bank to answer';
  const names = seats.filter(({ won }) => won).map(({ player, name }) => (player === seat.player ? 'You' : name));
  if (!names.length) return 'The winner has left';
  if (names.length > 1) return `${names.join(' and ')} share the pot`;
  return seat.mine.seats[0]?.won ? 'You take the pot' : `${names[0]} takes the pot`;
}

function detailOf({ state }: OwnSeat, sitter: Sitter): string {
  const { dealtIn, away } = sitter;
  if (away) return 'Away';
  const chips = chipsBefore(sitter, state.globals);
  return [chips !== undefined && `${chips} chips`, !dealtIn && 'Next deal'].filter(Boolean).join(' · ');
}

function sitterElement(seat: OwnSeat, sitter: Sitter, faces: HTMLElement[] | undefined): HTMLElement {
  const { player, name, cards, dealtIn, won } = sitter;
  const about = element('div', 'about', element('b', '', name), element('span', 'chips', detailOf(seat, sitter)));
  const plate = element('div', 'plate', about);
  if (cards?.length) plate.append(element('span', 'worth', worthText(cards)));
  if (won > STAKE) plate.append(element('span', 'won', `+${won - STAKE}`));
  const hand = element('div', 'cards', ...(dealtIn ? (faces ?? blanks('back')) : blanks('empty')));
  const sitting = element('article', 'sitter', hand, plate);
  sitting.classList.toggle('active', seat.state.globals.turn === player);
  sitting.classList.toggle('away', sitter.away);
  sitting.classList.toggle('winner', won > 0);
  return sitting;
}

/** Draws the whole table from what the seat sees. */
export function showTable(seat: OwnSeat, picked: Picked, pick: (side: keyof Picked, place: number) => void): void {
  const { globals, seats } = seat.state;
  const canMove = isOwnTurn(seat);
  const choices = (side: keyof Picked, cards: readonly Card[]): HTMLElement[] =>
    cards.map((card, place) =>
      Object.assign(cardFace(card), {
        id: `${side}-${place}`,
        disabled: !canMove,
        ariaPressed: String(picked[side] === place),
        onclick: () => pick(side, place),
      }),
    );
  const focused = document.activeElement?.id;
  const own = seat.mine.seats.at(0);
  // The others sit in the order of their turns after the player's own.
  const hasPlayedBefore = ({ player }: Sitter): number => Number(player < (seat.player ?? 0));
  const others = seats
    .filter((sitter) => sitter.player !== seat.player)
    .sort((one, other) => hasPlayedBefore(one) - hasPlayedBefore(other) || one.player - other.player);

  find('#others').replaceChildren(...others.map((other) => sitterElement(seat, other, other.cards?.map(cardFace))));
  const instead = seat.status === 'spectating' ? 'You are watching' : '';
  find('#own').replaceChildren(own ? sitterElement(seat, own, choices('give', own.cards ?? [])) : instead);
  find('#open').replaceChildren(...(globals.open.length ? choices('take', globals.open) : blanks('empty')));
  const pot = globals.phase === 'playing' ? ` · Pot ${globals.pot}` : '';
  find('#pot').textContent = globals.phase === 'waiting' ? '' : `Round ${globals.round}${pot}`;
  find('#status').textContent = statusOf(seat);
  find('#invite').hidden = seats.length > 1;
  for (const button of document.querySelectorAll<HTMLButtonElement>('footer button'))
    button.disabled = !canMove || (button.id === 'knock' && globals.knocked);
  find<HTMLButtonElement>('#leave').disabled = seat.status === 'reconnecting';
  if (focused) document.getElementById(focused)?.focus();
}
