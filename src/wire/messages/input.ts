import { type Payload, ValueError } from '../../game/schema/values.js';
import { BitReader, BitWriter, WireError } from '../codecs/bits.js';
import type { GameCodec } from '../codecs/game-codec.js';

/** The longest message that a client may send. */
export const MAX_MESSAGE_BYTES = 64 * 1024;

/** The first byte of a binary message from a client. */
const INPUT = 1;
const CONTROLS = 2;

export interface InputAddress {
  /** The number that the server gave this seat, so that a late input cannot reach the next one. */
  readonly seat: number;
  readonly epoch: number;
}

/** A one-off input, or the controls for one tick. Each kind has ids of its own, which rise by one. */
export type ClientInput = {
  /** In a game with lag compensation, the world's time that the client was drawing. */
  readonly drawnTime?: number;
} & (
  | { readonly kind: 'input'; readonly id: number; readonly name: string; readonly payload: Payload }
  | {
      readonly kind: 'controls';
      readonly id: number;
      readonly payload: Payload | undefined;
      readonly predicted?: boolean;
    }
);

export const isOneOff = (message: Uint8Array): boolean => message[0] === INPUT;

/** All that a gateway reads of an input. */
export interface InputHeader extends InputAddress {
  readonly isOneOff: boolean;
  readonly id: number;
}

function readHeader(source: BitReader): InputHeader {
  const kind = source.bits(8);
  if (kind !== INPUT && kind !== CONTROLS) throw new WireError(`${kind} is not a kind of message`);
  return { isOneOff: kind === INPUT, seat: source.uint(), epoch: source.uint(), id: source.uint(8) };
}

/** Throws a `WireError` for a malformed one. */
export const headerOf = (message: Uint8Array): InputHeader => readHeader(new BitReader(message));

/** The items of all the lists and maps in one input. Each costs far more memory than bits. */
export const MAX_ITEMS = 65_536;
/** Items that take no bits, such as empty records, would let a few bytes reach that limit. */
const MAX_ITEMS_WITHOUT_BITS = 4096;

class InputReader extends BitReader {
  private items = 0;

  override atMost(max: number, order?: number): number {
    const count = super.atMost(max, order);
    this.items += count;
    if (this.items > Math.min(MAX_ITEMS, 8 * this.source.length + MAX_ITEMS_WITHOUT_BITS))
      throw new WireError('The message has too many items in its lists and maps');
    return count;
  }
}

const out = new BitWriter();

export function encodeInput(codec: GameCodec, to: InputAddress, input: ClientInput): Uint8Array<ArrayBuffer> {
  out.bits(input.kind === 'input' ? INPUT : CONTROLS, 8);
  out.uint(to.seat);
  out.uint(to.epoch);
  out.uint(input.id, 8);
  if (codec.schema.lagCompensation.length) out.uint(Math.max(0, Math.round(input.drawnTime ?? 0)), 16);
  if (input.kind === 'input') codec.inputs.write(out, input.name, input.payload);
  else {
    out.flag(input.predicted ?? false);
    out.flag(input.payload !== undefined);
    if (input.payload) codec.controls?.codec.write(out, input.payload);
  }
  return out.take();
}

function readInput(
  codec: GameCodec | undefined,
  source: InputReader,
  isCurrent: (to: InputAddress) => boolean,
): ClientInput | undefined {
  const header = readHeader(source);
  if (!codec || !isCurrent(header)) return undefined;
  const { id } = header;
  const drawnTime = codec.schema.lagCompensation.length ? source.uint(16) : undefined;
  let input: ClientInput;
  if (header.isOneOff) input = { kind: 'input', id, drawnTime, ...codec.inputs.read(source) };
  else {
    const { controls } = codec;
    if (!controls) throw new WireError('The game has no controls');
    const predicted = source.flag();
    input = {
      kind: 'controls',
      id,
      drawnTime,
      predicted,
      payload: source.flag() ? controls.check(controls.codec.read(source)) : undefined,
    };
  }
  source.requireEnd();
  return input;
}

/** Returns nothing for an input that was meant for another seat or epoch. Throws a `WireError` for a malformed one. */
export function decodeInput(
  codec: GameCodec | undefined,
  bytes: Uint8Array,
  isCurrent: (to: InputAddress) => boolean,
): ClientInput | undefined {
  try {
    return readInput(codec, new InputReader(bytes), isCurrent);
  } catch (error) {
    throw error instanceof ValueError ? new WireError(error.message) : error;
  }
}
