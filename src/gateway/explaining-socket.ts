import { WebSocket } from 'ws';
import { MAX_MESSAGE_BYTES } from '../wire/input-message.js';

const REASONS: Record<number, string> = {
  1002: 'A WebSocket frame is malformed',
  1007: 'A text message must be UTF-8',
  1009: `A message may take at most ${MAX_MESSAGE_BYTES} bytes`,
};

/** `ws` closes on a bad frame with a code alone. This adds the words. */
export class ExplainingSocket extends WebSocket {
  override close(code?: number, reason?: string | Buffer): void {
    super.close(code, reason ?? (code === undefined ? undefined : REASONS[code]));
  }
}
