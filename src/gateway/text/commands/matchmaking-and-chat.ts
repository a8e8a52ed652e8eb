import type { Schema } from '../../../game/schema/schema.js';
import { failureOf, notInAWorld } from '../../../lobby/errors.js';
import { worldOf } from '../../../lobby/sessions/session.js';
import type { GatewayDeps } from '../../deps.js';
import { line } from '../line.js';
import type { TextSession } from '../session.js';
import { gameId, refuse, requireReadyToPlay, type TextCommand, type Tokens, worldId } from './command.js';

const INVITE = /^[0-9a-f]{24}$/i;

/** Tokens such as `size=3` and `mode=teams`. The value of an option that is not text is read as JSON. */
function optionsOf({ options }: Schema, tokens: Tokens): object {
  const entries = tokens.map((token = '') => {
    const [, name, text] = /^([^=]+)=(.*)$/.exec(token) ?? refuse(`Invalid option ${token}`);
    const spec = options[name]?.kind === 'optional' ? options[name].of : options[name];
    const spaced = text.replaceAll('_', ' ');
    if (spec?.kind === 'enum' && spec.values.includes(text)) return [name, text];
    if (spec?.kind === 'enum' || spec?.kind === 'string') return [name, spaced];
    try {
      return [name, JSON.parse(text)];
    } catch {
      return [name, text];
    }
  });
  return Object.fromEntries(entries);
}

function accountId(token: string | undefined): number {
  if (token === undefined) refuse('An account id is required');
  return /^[1-9]\d{0,8}$/.test(token) ? Number(token) : refuse(`Invalid account id ${token}`);
}

async function entered({ session, player }: TextSession, entry: Promise<void>): Promise<string> {
  await player.entering(entry);
  return line('world', worldOf(session.seat ?? refuse('The world ended at once')).id);
}

async function play(
  client: TextSession,
  [game, ...rest]: Tokens,
  { lobby, games }: GatewayDeps,
  isPrivate: boolean,
): Promise<string> {
  await requireReadyToPlay(client);
  const { schema } = games.require(gameId(game));
  return entered(
    client,
    lobby.play(client.session, schema.id, { options: optionsOf(schema, rest), private: isPrivate }),
  );
}

async function queue(
  client: TextSession,
  [game, ...rest]: Tokens,
  { lobby, games, log }: GatewayDeps,
): Promise<string | undefined> {
  const { session, player } = client;
  if (game === undefined) {
    const { waiting, needed, waitedMs, rating, ratingGap } = session.ticket?.progress() ?? refuse('Not in the queue');
    return line('queued', waiting, needed, waitedMs, rating, ratingGap);
  }
  await requireReadyToPlay(client);
  const { matched } = await lobby.enqueue(session, game, optionsOf(games.require(game).schema, rest));
  matched
    .then(({ invite }) => session.serial.runUnbounded(() => player.entering(lobby.join(session, invite))))
    .catch((error) => client.event('unqueued', failureOf(error, log).message));
  return undefined;
}

/** The commands by which players find each other, and talk. */
export const MATCHMAKING_AND_CHAT_COMMANDS: Record<string, TextCommand> = {
  enter: {
    summary: 'Take a seat by invitation: enter <invite code>',
    async run(client, [invite], { lobby }): Promise<string> {
      await requireReadyToPlay(client);
      return entered(client, lobby.join(client.session, invite ?? refuse('An invite code is required')));
    },
  },
  invite: {
    summary: 'Get the invite code of your world',
    run({ session: { seat } }): string {
      if (!seat || worldOf(seat).id === undefined) throw notInAWorld();
      return line('invite', seat.seating.config.invite);
    },
  },
  mute: {
    summary: "Stop hearing someone's chat: mute <account id>",
    run: ({ session }, [id], { accountSessions }) => accountSessions.mute(session, accountId(id), true),
  },
  play: {
    summary: 'Join a world with a free seat, or a new one: play <game id> [option=value ...]',
    run: (...args) => play(...args, false),
  },
  private: {
    summary: 'Start a private world and join it: private <game id> [option=value ...]',
    run: (...args) => play(...args, true),
  },
  queue: {
    summary: 'Wait for a match: queue <game id> [option=value ...]. Alone, show how the wait goes',
    run: queue,
  },
  say: {
    summary: 'Chat with your world, which hears it with events on: say <text>',
    run: ({ session }, words, { chat }) => chat.say(session, words.join(' ').replaceAll('_', ' ')),
  },
  unmute: {
    summary: 'Hear someone again: unmute <account id>',
    run: ({ session }, [id], { accountSessions }) => accountSessions.mute(session, accountId(id), false),
  },
  unqueue: {
    summary: 'Leave the queue',
    run: ({ session }) => (session.ticket ?? refuse('Not in the queue')).cancel(),
  },
  watch: {
    summary: 'Spectate: watch <world id or invite code>',
    async run(client, [world], { lobby }): Promise<string> {
      await requireReadyToPlay(client);
      const named = world && INVITE.test(world) ? world : worldId(world);
      return entered(client, lobby.join(client.session, named, { spectate: true }));
    },
  },
};
