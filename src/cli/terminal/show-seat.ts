import { constants } from 'node:os';
import { stackOf } from '../../base/errors.js';
import type { Seat, Session, TerminalView } from '../../client/index.js';
import type { OpenView } from '../../client/terminal-view.js';
import { printable, withLocation } from '../../server/log/console-log.js';
import { ANNOUNCER, type ChatMessage } from '../../wire/messages/lobby.js';
import { wrap } from './clip.js';
import { openGenericView } from './generic-view.js';
import type { Size } from './screen.js';
import { statusLine } from './status-line.js';
import { Tty } from './tty.js';

const REDRAW_MS = 33;
const CHAT_MS = 8000;
const ANNOUNCEMENT_MS = 15_000;
const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT'] as const;

export interface Exit {
  readonly exitCode: number;
  readonly why?: string;
}

const signalled = (signal: NodeJS.Signals): Exit => ({ exitCode: 128 + constants.signals[signal] });

/** The view's lines, for a terminal whose last row is the status line. */
function viewLines(view: OpenView, { columns, rows }: Size, needs: Size = { columns: 1, rows: 1 }): string[] {
  if (columns >= needs.columns && rows > needs.rows) return view.draw(columns, rows - 1).split('\n');
  return ['Terminal too small', `Needs ${needs.columns}x${needs.rows + 1}`, `Has ${columns}x${rows}`];
}

function pauseText({ paused, status }: Seat): string | undefined {
  if (!paused || status === 'reconnecting') return undefined;
  return printable(`${paused}.${status === 'playing' ? ' Your seat is kept.' : ''}`);
}

/**
 * Plays a seat on the terminal, and then each that a transfer leads to. `viewOf` gives a game's own view. By the time
 * that this settles, the terminal is as it was.
 */
export function showSeat(
  session: Session,
  first: Seat,
  firstView: TerminalView | undefined,
  viewOf: (game: string) => Promise<TerminalView | undefined>,
): Promise<Exit> {
  return new Promise((resolve) => {
    let seat = first;
    let own = firstView;
    let view: OpenView | undefined;
    let hasEnded = false;
    let chat = { line: '', until: 0 };
    let announcement = { text: '', until: 0 };

    function end(ending: Exit): void {
      if (hasEnded) return;
      hasEnded = true;
      clearInterval(timer);
      tty.close();
      resolve(ending);
    }

    function failed(error: unknown): void {
      end({ exitCode: 1, why: withLocation(`The view failed: ${(error as Error)?.message ?? error}`, stackOf(error)) });
    }

    function redraw(): void {
      if (!view) return;
      const lines = viewLines(view, tty.size, own?.needs);
      const status = statusLine(seat, session.stats, view.typing === true);
      lines[tty.size.rows - 1] = performance.now() < chat.until ? chat.line : status;
      const notices = [pauseText(seat), performance.now() < announcement.until && announcement.text];
      if (notices.some(Boolean)) {
        // Above the status line, where no player's chat can appear.
        const { columns, rows } = tty.size;
        const shown = notices.flatMap((text) => (text ? wrap(text, columns) : [])).slice(0, rows - 1);
        lines.splice(rows - 1 - shown.length, shown.length, ...shown);
      }
      tty.show(lines);
    }

    function key(name: string): void {
      if (name === 'ctrl-c' || (name.toLowerCase() === 'q' && !view?.typing)) end({ exitCode: 0 });
      else view?.key?.(name);
    }

    // This hears of all that a view throws, from its own listeners, timers and promises too.
    process.on('uncaughtException', failed);
    for (const signal of SIGNALS) process.on(signal, () => end(signalled(signal)));
    const timer = setInterval(redraw, REDRAW_MS);
    const tty = new Tty(key, () => end(signalled('SIGHUP')));
    function hear({ from, text }: ChatMessage): void {
      const line = printable(`${from.name}: ${text}`);
      if (from.id === ANNOUNCER.id) announcement = { text: line, until: performance.now() + ANNOUNCEMENT_MS };
      else chat = { line, until: performance.now() + CHAT_MS };
    }

    function watch(taken: Seat): void {
      taken.onChat(hear);
      void taken.closed.then(({ code, message }) => {
        if (code !== 'transferred') end({ exitCode: code === 'finished' ? 0 : 1, why: message });
      });
    }

    function open(): void {
      try {
        view = own ? own.open(seat as Parameters<TerminalView['open']>[0]) : openGenericView(seat);
        if (typeof view?.draw !== 'function')
          end({ exitCode: 1, why: "The view's open(seat) must return { draw(columns, rows) { … } }" });
      } catch (error) {
        failed(error);
      }
    }

    session.onSeat(async (next) => {
      if (next === seat) return;
      watch(next);
      const nextView = next.schema.id === first.schema.id ? firstView : await viewOf(next.schema.id);
      if (next !== session.seat || hasEnded) return;
      [seat, own] = [next, nextView];
      open();
    });
    watch(seat);
    open();
  });
}
