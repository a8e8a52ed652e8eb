import { clip } from './clip.js';

const ERASE_TO_END = '\x1b[K';

export interface Size {
  readonly columns: number;
  readonly rows: number;
}

/** Remembers what a terminal shows, and writes only the lines that differ. */
export class Screen {
  private shown: string[] = [];

  constructor(private readonly write: (text: string) => void) {}

  show(lines: readonly string[], { columns, rows }: Size): void {
    const wanted = Array.from({ length: rows }, (_, row) => {
      const { text, width } = clip(lines[row] ?? '', columns);
      // After a full line the cursor stays on its last character, which erasing would take.
      return width < columns ? text + ERASE_TO_END : ERASE_TO_END + text;
    });
    const changes = wanted.map((line, row) => (line === this.shown[row] ? '' : `\x1b[${row + 1};1H${line}`)).join('');
    this.shown = wanted;
    if (changes) this.write(changes);
  }

  /** Something else has changed the terminal, so the next `show` writes every line. */
  forget(): void {
    this.shown = [];
  }
}
