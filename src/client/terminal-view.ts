import type { Definition, Game } from '../game/api/definition.js';
import type { SeatOf } from './seat/seat.js';

/** How `tickwell play` shows a game: the default export of a `terminal.ts` beside its rules. */
export interface TerminalView<G extends Game = Game> {
  readonly game: G;
  /** The least room that `draw` needs. With less, the player is asked for a larger terminal. */
  readonly needs?: { readonly columns: number; readonly rows: number };
  /** Runs once, when the seat has its first state. */
  open(seat: SeatOf<Extract<G['types'], Definition>>): OpenView;
}

export interface OpenView {
  /** Plain lines, about 30 times a second. What does not fit is cut, and control characters show as escapes. */
  draw(columns: number, rows: number): string;
  /** Takes a character as typed, or a name such as `up`, `enter`, `backspace`, `escape` or `ctrl-u`. */
  key?(name: string): void;
  /** While this is true, `q` goes to `key`, and only Ctrl-C quits. */
  readonly typing?: boolean;
}
