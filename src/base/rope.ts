/** Bytes that lie in many pieces, which never change. Joining megabytes of them would hold up a tick. */
export class Rope {
  readonly length: number;

  constructor(readonly pieces: readonly Uint8Array[]) {
    this.length = pieces.reduce((sum, piece) => sum + piece.length, 0);
  }

  join(): Uint8Array {
    if (this.pieces.length === 1) return this.pieces[0];
    const bytes = new Uint8Array(this.length);
    let at = 0;
    for (const piece of this.pieces) {
      bytes.set(piece, at);
      at += piece.length;
    }
    return bytes;
  }
}

const ropes = new WeakMap<object, Rope>();

/** Gives an object the field `data`, which is the rope's bytes. They are joined only if it is read. */
export function withRope<Fields extends object>(fields: Fields, rope: Rope): Fields & { readonly data: Uint8Array } {
  if (rope.pieces.length === 1) return { ...fields, data: rope.join() };
  let joined: Uint8Array | undefined;
  const holder = {
    ...fields,
    get data(): Uint8Array {
      return (joined ??= rope.join());
    },
  };
  ropes.set(holder, rope);
  return holder;
}

/** The pieces of an object's `data`, if it is in several. */
export const ropeOf = (holder: object): Rope | undefined => ropes.get(holder);
