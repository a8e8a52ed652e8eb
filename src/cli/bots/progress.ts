import { every, systemClock } from '../../base/clock.js';
import { clip } from '../terminal/clip.js';

const CLEAR_LINE = '\r\x1b[K';
const LIVE_MS = 500;
const PLAIN_MS = 2000;

/** Keeps one line up to date on a terminal, and writes a line now and then to anything else. The result stops it. */
export function showProgress(stream: NodeJS.WriteStream, line: () => string): () => void {
  const live = stream.isTTY && process.env.TERM !== 'dumb';
  const show = (): void =>
    void stream.write(live ? CLEAR_LINE + clip(line(), (stream.columns || 80) - 1).text : `${line()}\n`);
  show();
  const stop = every(systemClock, live ? LIVE_MS : PLAIN_MS, show);
  return () => {
    stop();
    if (live) stream.write(CLEAR_LINE);
  };
}
