import type { WaitingLetter } from '../../store/mail/letters.js';
import type { Store } from '../../store/store.js';

/** How many letters a world is handed at a time. */
export const LETTERS_AT_ONCE = 256;
/** How many worlds one query reads for, which bounds its time. */
const WORLDS_AT_ONCE = 100;

/** Reads the letters that wait for worlds. Those that ask together, as after a commit, share a query. */
export class LetterReader {
  private open: { readonly worlds: number[]; readonly letters: Promise<WaitingLetter[][]> } | undefined;

  constructor(private readonly store: Store) {}

  /** With `onlyTransfers`, just those that bring players or ask for seats. */
  async read(world: number, onlyTransfers: boolean): Promise<WaitingLetter[]> {
    if (onlyTransfers) return (await this.store.query('letters', [world], LETTERS_AT_ONCE, true))[0];
    if (!this.open || this.open.worlds.length === WORLDS_AT_ONCE) this.open = this.newQuery();
    const { worlds, letters } = this.open;
    const place = worlds.push(world) - 1;
    return (await letters)[place];
  }

  private newQuery(): NonNullable<LetterReader['open']> {
    const worlds: number[] = [];
    const ask = (): Promise<WaitingLetter[][]> => {
      if (this.open?.worlds === worlds) this.open = undefined;
      return this.store.query('letters', worlds, LETTERS_AT_ONCE);
    };
    return { worlds, letters: Promise.resolve().then(ask) };
  }
}
