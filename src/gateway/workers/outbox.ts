import type { Pipe } from '../../base/pipe.js';
import { BatchBuilder } from '../../host/protocol/batch.js';

/** Gathers what one end has for the other into one message of their pipe, in order. */
export class Outbox<Message extends { readonly type: string }> {
  private readonly batch = new BatchBuilder<Message | Uint8Array>((packed) => packed);

  constructor(
    private readonly pipe: Pick<Pipe, 'send'>,
    /** Says when the message leaves. */
    private readonly soon: (flush: () => void) => void,
  ) {}

  add(message: Message): void {
    if (this.batch.isEmpty) this.soon(this.flush);
    this.batch.add(message);
  }

  /** For an input or a frame. It is done with the bytes when it returns. */
  pack(world: number, player: number, bytes: Uint8Array): void {
    if (this.batch.isEmpty) this.soon(this.flush);
    this.batch.pack(world, player, bytes);
  }

  readonly flush = (): void => {
    if (!this.batch.isEmpty) this.pipe.send(this.batch.take());
  };
}
