import type { GatewayDeps } from '../../deps.js';
import { errorLine, line, tokensOf } from '../line.js';
import type { TextSession } from '../session.js';
import { ACCOUNT_COMMANDS } from './accounts.js';
import { gameId, refuse, requireReadyToPlay, type TextCommand, worldId } from './command.js';
import { MATCHMAKING_AND_CHAT_COMMANDS } from './matchmaking-and-chat.js';
import { PARTY_COMMANDS } from './parties.js';

const COMMANDS: Record<string, TextCommand> = {
  ...ACCOUNT_COMMANDS,
  ...MATCHMAKING_AND_CHAT_COMMANDS,
  ...PARTY_COMMANDS,
  events: {
    summary: 'Hear of worlds, of your seat and of chat unasked: events on, events off',
    run: (client, [setting]) => client.setEvents(setting === 'on' || (setting !== 'off' && refuse('Unknown command'))),
  },
  games: {
    summary: 'List the games',
    run: (_client, _args, { games }) =>
      games
        .list()
        .map(({ id, name, description }) => line('game', id, name, description))
        .join('') || refuse('No games defined'),
  },
  help: {
    summary: 'List the commands',
    run: () =>
      Object.keys(COMMANDS)
        .sort()
        .map((name) => line('help', name, COMMANDS[name].summary))
        .join(''),
  },
  join: {
    summary: 'Take a seat, after the UDP handshake: join <world id>',
    async run(client, [id], { lobby }): Promise<void> {
      await requireReadyToPlay(client);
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
      if (client.session.seat) await lobby.leave(client.session, false);
    },
  },
  run: {
    summary: 'Start a world: run <game id>',
    run: async ({ session }, [game], { lobby }) => line('world', (await lobby.run(session, gameId(game))).id),
  },
  token: {
    summary: 'Get the secret for a UDP handshake from any address',
    run: ({ player }) => line('token', player.token),
  },
  worlds: {
    summary: 'List the running worlds',
    async run({ session }, _args, { listUpdates }): Promise<string> {
      const asker = { connection: session, isGone: () => session.isDisconnected };
      // Neither kind of id has a character that `line` would replace, and its search for them is slow.
      return (await listUpdates.lines(asker, ({ id, game }) => `world ${id};${game}\n`)) || refuse('No worlds running');
    },
  },
};

/** The whole reply to one line. */
export async function replyTo(text: string, client: TextSession, deps: GatewayDeps): Promise<string> {
  const [name = '', ...args] = tokensOf(text);
  try {
    if (!Object.hasOwn(COMMANDS, name)) refuse('Unknown command');
    const reply = await client.session.serial.runUnbounded(() => COMMANDS[name].run(client, args, deps));
    return typeof reply === 'string' ? reply : line('ok');
  } catch (error) {
    return errorLine(error, deps.log);
  }
}
