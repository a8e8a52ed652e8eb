import type { Schema } from '../../../game/schema/schema.js';
import { accountOf } from '../../../lobby/accounts/caller.js';
import { failureOf, notInAWorld } from '../../../lobby/errors.js';
import { worldOf } from '../../../lobby/sessions/session.js';
import type { PlayParams } from '../../../lobby/worlds/worlds.js';
import type { GatewayDeps } from '../../deps.js';
import { line } from '../line.js';
import type { TextSession } from '../session.js';
import { accountId, gameId, refuse, requireReadyToPlay, type TextCommand, type Tokens, worldId } from './command.js';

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

async function entered({ session, player }: TextSession, entry: Promise<void>): Promise<string> {
  await player.entering(entry);
  return line('world', worldOf(session.seat ?? refuse('The world ended at once')).id);
}

async function play(
  client: TextSession,
  [game, ...rest]: Tokens,
  { lobby, games }: GatewayDeps,
  which: Pick<PlayParams, 'private' | 'key'>,
): Promise<string> {
  await requireReadyToPlay(client);
  const { schema } = games.require(gameId(game));
  return entered(client, lobby.play(client.session, schema.id, { options: optionsOf(schema, rest), ...which }));
}

async function queue(
  client: TextSession,
  [game, ...rest]: Tokens,
  { lobby, queueing, games, log }: GatewayDeps,
): Promise<string | undefined> {
  const { session, player } = client;
  if (game === undefined) {
    const { waiting, needed, waitedMs, rating, ratingGap } = session.ticket?.progress() ?? refuse('Not in the queue');
    return line('queued', waiting, needed, waitedMs, rating, ratingGap);
  }
  await requireReadyToPlay(client);
  const { matched } = await queueing.enqueue(session, game, optionsOf(games.require(game).schema, rest));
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
  myworlds: {
    summary: 'List the worlds in which you keep a seat',
    async run({ session }, _args, { lobby }): Promise<string> {
      accountOf(session);
      const lines = (await lobby.myWorlds(session)).map(({ world, game, key = '', note }) =>
        line('myworld', world, game, key, note),
      );
      return lines.join('') || refuse('No kept seats');
    },
  },
  play: {
    summary: 'Join a world with a free seat, or a new one: play <game id> [option=value ...]',
    run: (...args) => play(...args, { private: false }),
  },
  private: {
    summary: 'Start a private world and join it: private <game id> [option=value ...]',
    run: (...args) => play(...args, { private: true }),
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
  visit: {
    summary: 'Join the world that has a key, or make it: visit <game id> <key> [option=value ...]',
    async run(client, [game, token, ...rest], deps): Promise<string> {
      await requireReadyToPlay(client);
      const { id, worlds = {} } = deps.games.require(gameId(game)).schema;
      const typed = token ?? refuse('A key is required');
      const isAsTyped = Object.hasOwn(worlds, typed) || (typed.includes('_') && (await deps.lobby.hasKey(id, typed)));
      return play(client, [game, ...rest], deps, { key: isAsTyped ? typed : typed.replaceAll('_', ' ') });
    },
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
