import { z } from 'zod';
import type { Log } from '../../base/log.js';
import { parsed } from '../../gateway/request-fields.js';
import type { FailureCommands } from '../../lobby/admin/failure-commands.js';
import type { UserCommands } from '../../lobby/admin/user-commands.js';
import type {
  RunParams,
  ServerWorld,
  WorldCommands,
  WorldName,
  WorldsQuery,
} from '../../lobby/admin/world-commands.js';
import { nameOfUrl } from '../../store/postgres/url.js';
import type { ReloadSummary } from '../../supervisor/reload.js';
import type { Settings } from '../settings/settings.js';
import type { Topology } from '../topology.js';
import { handleUserRequest } from './user-requests.js';
import { handleWorldRequest } from './world-requests.js';

/** A running server. */
export interface Server {
  /** Where pages are served, and what `connect` takes. With `http`, it can be read once that listens. */
  readonly url: string;
  /** The port of the text protocol, on TCP and UDP. */
  readonly port: number;
  /** The worlds that have not ended, private and sleeping ones too, in the order of their ids. It wakes none. */
  worlds(query?: WorldsQuery): Promise<ServerWorld[]>;
  /** Starts a world, whatever its game's `entry`. With a `key` that has a world already, it gives that one. */
  run(game: string, params?: RunParams): Promise<ServerWorld>;
  /** Ends a world for good. Its players leave, and its mail goes back. */
  kill(world: WorldName): Promise<void>;
  /** Sends a world one of its game's `serverInputs`, and wakes it for that. It settles once that is stored, and fails if the rules reject it. */
  send(world: WorldName, input: string, payload?: object): Promise<void>;
  /** All that a game has stored for an account, which is named by its id or its registered name. */
  saved(game: string, account: number | string): Promise<Record<string, unknown>>;
  /** Changes some fields of that, whether or not the account has a seat. It settles once that is stored. */
  save(game: string, account: number | string, changes: object): Promise<void>;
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

export function describeReload({
  added,
  changed,
  removed,
  upgraded,
  leftBehind,
  asleep,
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
  if (asleep) sentences.push(`Sleeping worlds that were not tried, and upgrade when they wake: ${asleep}`);
  if (resumed.length) sentences.push(`Worlds resumed: ${resumed.join(', ')}`);
  if (stillPaused.length) sentences.push(`Worlds that are still paused: ${stillPaused.join(', ')}`);
  return `Reloaded. ${sentences.join('. ') || 'No rules have changed'}`;
}

interface Controlled {
  readonly worlds: WorldCommands;
  readonly log: Log;
  readonly users: UserCommands;
  readonly failures: FailureCommands;
  readonly settings: Settings;
  readonly topology: Topology;
  reload(games?: readonly string[]): Promise<string>;
}

/** Carries out a command that `tickwell` has sent to the running server. */
export async function runControl(
  { worlds, log, reload, topology, users, failures, settings }: Controlled,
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
  return handleWorldRequest(worlds, log, command, body);
}
