import type { Payload } from '../../game/schema/values.js';
import { WireError } from '../../wire/codecs/bits.js';
import { GameCodec } from '../../wire/codecs/game-codec.js';
import { MALFORMED } from '../../wire/frames/world-frame.js';
import { type ClientInput, decodeInput, type InputAddress } from '../../wire/messages/input.js';
import { MAX_REWIND_MS } from '../../world/engine/lag-history.js';
import type { Step } from '../../world/engine/step.js';
import type { WorldState } from '../../world/engine/world-state.js';
import type { FrameBuilder } from '../../world/replication/frame-builder.js';
import { ControlBuffers } from './control-buffers.js';

/** What the inputs need of their world. Both methods return the reason if the step was turned down. */
export interface InputsParent {
  readonly epoch: number;
  readonly frameBuilder: FrameBuilder;
  run(step: Step): string | undefined;
  input(player: number, name: string, payload: Payload): string | undefined;
}

const anyEpoch = (): boolean => true;

/** Turns what a world's clients send into steps, and has each acknowledged in the next frame. */
export class PlayerInputs {
  readonly controls = new ControlBuffers();
  private readonly codec: GameCodec;

  constructor(
    private readonly data: WorldState,
    private readonly parent: InputsParent,
  ) {
    this.codec = GameCodec.of(data.game.schema);
  }

  private readonly isCurrent = ({ epoch }: InputAddress): boolean => epoch === this.parent.epoch;

  private decode(player: number, message: Uint8Array, retried: boolean): ClientInput | undefined {
    const { parent } = this;
    try {
      return decodeInput(this.codec, message, retried ? anyEpoch : this.isCurrent);
    } catch (error) {
      if (!(error instanceof WireError)) throw error;
      if (!retried) parent.frameBuilder.acknowledgeInput(player, MALFORMED, error.message);
      return undefined;
    }
  }

  /** Takes a client's binary message, of which its gateway has read the header. One `retried` after a crash is not answered. */
  receive(player: number, message: Uint8Array, retried: boolean): void {
    const { data, parent } = this;
    const input = data.roster.players.has(player) && this.decode(player, message, retried);
    if (!input) return;
    if (input.kind === 'controls') {
      if (input.predicted) parent.frameBuilder.sendExact(player);
      this.controls.push(player, retried ? { ...input, id: undefined } : input);
      return;
    }
    this.noteLag(player, input.drawnTime);
    const rejection = parent.input(player, input.name, input.payload);
    if (!retried) parent.frameBuilder.acknowledgeInput(player, input.id, rejection);
  }

  /** The controls for the next tick. */
  takeControls(): ReadonlyMap<number, Payload> {
    return this.controls.take(this);
  }

  acknowledge(player: number, id: number, drawnTime: number | undefined): void {
    this.parent.frameBuilder.acknowledgeControls(player, id);
    this.noteLag(player, drawnTime);
  }

  /** A client may claim any moment, so the claim is held to the half second that rules may look back. */
  private noteLag(player: number, drawnTime: number | undefined): void {
    if (drawnTime === undefined) return;
    const ms = Math.max(0, Math.min(MAX_REWIND_MS, this.data.time - drawnTime));
    if (ms !== this.data.roster.players.get(player)?.lagMs) this.parent.run({ kind: 'lag', player, ms });
  }
}
