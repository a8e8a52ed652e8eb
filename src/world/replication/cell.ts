import type { Member } from '../../game/schema/audience.js';
import type { Bag } from '../../game/tables/bag.js';
import type { BitWriter } from '../../wire/codecs/bits.js';
import { PartEncoder, type PartSource } from './part-encoder.js';

/**
 * What one audience sees of one region, encoded once for all its clients. Everything is written in slot order or in
 * the order that rows were made, so the bytes never show the order in which rules touched rows.
 */
export class Cell {
  /** How many viewers have the cell in view, and how many of those a gateway sends frames to. */
  viewers = 0;
  watchers = 0;
  /** The frames in which the cell last had a delta, and a full copy. */
  changedInFrame = -1;
  copiedInFrame = -1;
  /** For whoever compares two lists of cells. */
  marked = false;
  private hasNews = false;
  private deltas = 0;
  /** In the order of their parts. */
  private readonly encoders: PartEncoder[] = [];

  constructor(
    readonly id: number,
    readonly member: Member,
    readonly region: number,
    private readonly news: Bag<Cell>,
  ) {}

  get isUnused(): boolean {
    return this.viewers === 0 && !this.hasNews && this.encoders.every(({ size }) => size === 0);
  }

  encoder(source: PartSource): PartEncoder {
    const { encoders } = this;
    let place = 0;
    while (place < encoders.length && encoders[place].source.part.index < source.part.index) place++;
    if (place === encoders.length || encoders[place].source !== source)
      encoders.splice(place, 0, new PartEncoder(source, this));
    return encoders[place];
  }

  noteNews(): void {
    if (!this.hasNews) this.news.push(this);
    this.hasNews = true;
  }

  writeDelta(out: BitWriter): void {
    this.hasNews = false;
    const delta = ++this.deltas;
    let isSteady = true;
    for (const encoder of this.encoders) isSteady &&= encoder.isSteady(delta);
    out.flag(isSteady);
    if (!isSteady) this.write(out, false);
    else for (const encoder of this.encoders) if (encoder.hasNews) encoder.writeSteady(out, delta);
  }

  /** The cell as it is after its newest delta. */
  writeFull(out: BitWriter): void {
    this.write(out, true);
  }

  /** Writes a gap to each part that has something to say, and then that. A gap of 0 ends the cell. */
  private write(out: BitWriter, full: boolean): void {
    let previous = -1;
    for (const encoder of this.encoders) {
      if (!(full ? encoder.size : encoder.hasNews)) continue;
      const { index } = encoder.source.part;
      out.uint(index - previous);
      previous = index;
      if (full) encoder.writeWhole(out, this.deltas, 0);
      else encoder.writeDelta(out, this.deltas);
    }
    out.uint(0);
  }
}
