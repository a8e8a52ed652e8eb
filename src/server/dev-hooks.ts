import type { IncomingMessage } from 'node:http';
import type { Duplex } from 'node:stream';
import type { Hono } from 'hono';
import type { Page } from '../gateway/http/pages.js';
import type { Sessions } from '../lobby/sessions/sessions.js';
import type { GameError, ReloadSummary } from '../supervisor/reload.js';
import type { Supervisor } from '../supervisor/supervisor.js';
import type { NoteSource } from './bundling/bundler.js';
import type { Server } from './control/commands.js';

/** What a workshop works on. */
export interface DevContext {
  readonly server: Server;
  readonly app: Hono;
  /** The pages and the rules files, by game id. */
  readonly catalogue: { readonly pages: ReadonlyMap<string, Page>; readonly files: ReadonlyMap<string, string> };
  readonly supervisor: Supervisor;
  readonly sessions: Sessions;
}

/** What `tickwell dev` adds to a server. A server that has one starts even if its games do not load. */
export interface DevHooks {
  readonly noteSource: NoteSource;
  /** New code is served from this moment, and the worlds are about to move to it. */
  switched(): void;
  readonly reloaded: (summary: ReloadSummary) => void;
  readonly refused: (error: GameError) => void;
  /** Returns what is to answer HTTP requests in place of `app`. */
  open(context: DevContext): Hono;
  /** Returns whether it has taken the WebSocket. */
  upgrade(request: IncomingMessage, stream: Duplex, head: Buffer): boolean;
  close(): void;
}
