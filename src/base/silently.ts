import { Console } from 'node:console';
import { Writable } from 'node:stream';

const SILENT = new Console(new Writable({ write: (_chunk, _encoding, done) => done() }));

/** Runs something whose `console` output nobody should see, such as rules that are run a second time. */
export function silently<Result>(action: () => Result): Result {
  const shown = console;
  globalThis.console = SILENT;
  try {
    return action();
  } finally {
    globalThis.console = shown;
  }
}
