import { failureOf, LobbyError, notAuthenticated, unknownWorld } from '../lobby/errors.js';
import type { GatewayParts } from './parts.js';
import { line, tokensOf } from './text-line.js';
import type { TextSession } from './text-session.js';

interface TextCommand {
  readonly summary: string;
  /** Returns the reply, or nothing for `ok`. */
  run(client: TextSession, args: (string | undefined)[], parts: GatewayParts): unknown;
}

function refuse(message: string): never {
  throw new LobbyError('text', message);
}

function worldId(token: string | undefined): number {
  if (token === undefined) refuse('A world id is required');
  if (!/^(0|-?[1-9]\d*)$/.test(token)) refuse(`Invalid world id ${token}`);
  if (!Number.isSafeInteger(Number(token))) throw unknownWorld(token);
  return Number(token);
}

function credentials({ session }: TextSession, [name, password]: (string | undefined)[]): [string, string] {
  if (session.account) refuse('Already authenticated');
  return [name ?? refuse('Missing username and password'), password ?? refuse('Missing password')];
}

const COMMANDS: Record<string, TextCommand> = {
  auth: {
    summary: 'Sign in: auth <name> <password>',
    run: async (client, args, { lobby, accounts }) =>
      lobby.identify(client.session, await accounts.signIn(...credentials(client, args))),
  },
  events: {
    summary: 'Hear of worlds and of your seat unasked: events on, events off',
    run: (client, [setting]) => client.setEvents(setting === 'on' || (setting !== 'off' && refuse('Unknown command'))),
  },
  games: {
    summary: 'List the games',
    run: (_client, _args, { lobby }) =>
      lobby
        .games()
        .map(({ id, name, description }) => line('game', id, name, description))
        .join('') || refuse('No games defined'),
  },
  help: {
    summary: 'List the commands',
    run: () =>
      Object.entries(COMMANDS)
        .map(([name, { summary }]) => line('help', name, summary))
        .join(''),
  },
  join: {
    summary: 'Take a seat, after the UDP handshake: join <world id>',
    async run(client, [id], { lobby }): Promise<void> {
      if (!client.session.account) throw notAuthenticated();
      if (!(await client.player.awaitHandshake())) refuse('UDP handshake required');
      await client.player.entering(lobby.join(client.session, worldId(id)));
    },
  },
  kill: {
    summary: 'End a world: kill <world id>',
    run: ({ session }, [id], { lobby }) => lobby.kill(session, worldId(id)),
  },
  leave: {
    summary: 'Leave your world',
    run({ session, player }, _args, { lobby }): Promise<void> {
      player.forgetIdleGame();
      return lobby.leave(session);
    },
  },
  quit: {
    summary: 'Close the connection',
    async run(client, _args, { lobby }): Promise<void> {
      client.quitting = true;
      if (client.session.seat) await lobby.leave(client.session);
    },
  },
  register: {
    summary: 'Make an account and sign in: register <name> <password>',
    run: async (client, args, { lobby, accounts }) =>
      lobby.identify(client.session, await accounts.register(...credentials(client, args))),
  },
  run: {
    summary: 'Start a world: run <game id>',
    run: async ({ session }, [game], { lobby }) =>
      line('world', (await lobby.run(session, game ?? refuse('A game id is required'))).id),
  },
  token: {
    summary: 'Get the secret for a UDP handshake from any address',
    run: ({ player }) => line('token', player.token),
  },
  worlds: {
    summary: 'List the running worlds',
    run: (_client, _args, { lobby }) =>
      lobby
        .worlds()
        .map(({ id, game }) => line('world', id, game))
        .join('') || refuse('No worlds running'),
  },
};

/** The whole reply to one line. */
export async function replyTo(text: string, client: TextSession, parts: GatewayParts): Promise<string> {
  const [name = '', ...args] = tokensOf(text);
  try {
    if (!Object.hasOwn(COMMANDS, name)) refuse('Unknown command');
    const reply = await client.session.turns.insist(() => COMMANDS[name].run(client, args, parts));
    return typeof reply === 'string' ? reply : line('ok');
  } catch (error) {
    return line('err', failureOf(error, parts.log).message);
  }
}
