import { BitReader, BitWriter } from '../../wire/codecs/bits.js';

/** Collects messages in order. A run of frequent binary ones becomes one message, which is far cheaper to send. */
export class BatchBuilder<Message> {
  private readonly packed = new BitWriter(4096);
  private readonly messages: Message[] = [];

  constructor(private readonly wrap: (packed: Uint8Array) => Message) {}

  get isEmpty(): boolean {
    return !this.messages.length && !this.packed.length;
  }

  /** Whether it holds more than one run of binary messages. */
  get hasOthers(): boolean {
    return this.messages.length > 0;
  }

  add(message: Message): void {
    this.seal();
    this.messages.push(message);
  }

  pack(world: number, player: number, bytes: Uint8Array | BitWriter): void {
    this.packed.uint(world, 7);
    this.packed.uint(player, 7);
    if (bytes instanceof BitWriter) bytes.moveTo(this.packed);
    else this.packed.bytes(bytes);
  }

  take(): Message[] {
    this.seal();
    return this.messages.splice(0);
  }

  private seal(): void {
    if (this.packed.length) this.messages.push(this.wrap(this.packed.take()));
  }
}

/** Reads what `pack` wrote. */
export function unpack(packed: Uint8Array, visit: (world: number, player: number, bytes: Uint8Array) => void): void {
  const source = new BitReader(packed);
  while (!source.done) visit(source.uint(7), source.uint(7), source.bytes());
}
