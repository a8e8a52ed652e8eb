import { WebSocket } from 'ws';

/** `ws` closes on a bad frame with a code alone. The sockets of this class add the words. */
export function socketWithCloseReasons(maxMessageBytes: number): typeof WebSocket {
  const reasons: Record<number, string> = {
    1002: 'A WebSocket frame is malformed',
    1007: 'A text message must be UTF-8',
    1008: 'A message comes in too many pieces',
    1009: `A message may take at most ${maxMessageBytes} bytes`,
  };
  return class extends WebSocket {
    override close(code?: number, reason?: string | Buffer): void {
      super.close(code, reason ?? (code === undefined ? undefined : reasons[code]));
    }
  } as typeof WebSocket;
}
