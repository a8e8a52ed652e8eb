import { z } from 'zod';
import { parsed } from '../../gateway/request-fields.js';
import type { FailureCommands } from '../../lobby/admin/failure-commands.js';
import type { UserCommands } from '../../lobby/admin/user-commands.js';
import { nameOfUrl } from '../../store/postgres/url.js';
import type { ReloadSummary } from '../../supervisor/reload.js';
import type { Settings } from '../settings/settings.js';
import type { Topology } from '../topology.js';
import { handleUserRequest } from './user-requests.js';

/** A running server. */
export interface Server {
  /** Where pages are served, and what `connect` takes. With `http`, it can be read once that listens. */
  readonly url: string;
  /** The port of the text protocol, on TCP and UDP. */
  readonly port: number;
  /** Sends a world one of its game's `serverInputs`. It settles once that is stored, and fails if the rules reject it. */
  send(world: number, input: string, payload?: object): Promise<void>;
  /** Builds the games again, and moves running worlds to the new code. With `games`, serves those from now on. */
  reload(games?: readonly string[]): Promise<ReloadSummary>;
  /** Resumes a paused world, or brings back one that a fault has ended. It fails if the world pauses again at once. */
  resume(world: number): Promise<void>;
  /** Gives a registered account a role, which its sessions have at once. */
  setRole(name: string, role: 'admin' | 'player'): Promise<void>;
  /** Stops the server with every world stored. */
  close(): Promise<void>;
}

const reloadSchema = z.object({ games: z.array(z.string()).optional() });
const resumeSchema = z.object({ world: z.int32().optional() });
const sendSchema = z.object({
  world: z.int(),
  input: z.string(),
  payload: z.record(z.string(), z.unknown()).optional(),
});

export function describeReload({
  added,
  changed,
  removed,
  upgraded,
  leftBehind,
  resumed,
  stillPaused,
  longestPauseMs,
}: ReloadSummary): string {
  const sentences = Object.entries({ Added: added, Changed: changed, Removed: removed })
    .filter(([, ids]) => ids.length)
    .map(([what, ids]) => `${what}: ${ids.join(', ')}`);
  if (upgraded) sentences.push(`Worlds upgraded: ${upgraded}, pausing for at most ${longestPauseMs} ms`);
  if (leftBehind.length)
    sentences.push(`Worlds that stay on their old code, as the server's log explains: ${leftBehind.join(', ')}`);
  if (resumed.length) sentences.push(`Worlds resumed: ${resumed.join(', ')}`);
  if (stillPaused.length) sentences.push(`Worlds that are still paused: ${stillPaused.join(', ')}`);
  return `Reloaded. ${sentences.join('. ') || 'No rules have changed'}`;
}

interface Controlled {
  readonly server: Server;
  readonly users: UserCommands;
  readonly failures: FailureCommands;
  readonly settings: Settings;
  readonly topology: Topology;
  reload(games?: readonly string[]): Promise<string>;
}

/** Carries out a command that `tickwell` has sent to the running server. */
export async function runControl(
  { server, reload, topology, users, failures, settings }: Controlled,
  command: string,
  body: unknown,
): Promise<object> {
  if (command === 'reload') return { message: await reload(parsed(reloadSchema, body).games) };
  if (command === 'drain') {
    const { moved, longestPauseMs } = await topology.drain();
    return {
      message: `Node ${topology.name} is drained. Worlds moved: ${moved}, pausing for at most ${longestPauseMs} ms`,
    };
  }
  if (command === 'resume') {
    const { world } = parsed(resumeSchema, body);
    const by = { name: 'tickwell resume' };
    return { message: await (world === undefined ? failures.resumeAll(by) : failures.resume(by, world)) };
  }
  if (command === 'users') return handleUserRequest(users, body);
  if (command === 'storage') return { database: settings.database && nameOfUrl(settings.database) };
  if (command !== 'send') throw new Error(`The server has no command "${command}"`);
  const { world, input, payload } = parsed(sendSchema, body);
  await server.send(world, input, payload);
  return { message: `World ${world} has taken ${input}` };
}
