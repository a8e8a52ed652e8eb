import { LobbyError } from '../../lobby/errors.js';
import type { Proof } from '../../lobby/sessions/account-sessions.js';
import type { Session } from '../../lobby/sessions/session.js';
import { type Commands, type Identity, PROTOCOL_VERSION } from '../../wire/messages/lobby.js';
import type { GatewayDeps } from '../deps.js';
import type { IdentifyUser } from '../http/site-sign-in.js';
import type { SdkRequest } from './request-schemas.js';

/** The commands that need nothing of the connection that they came by. */
type LobbyRequest = Exclude<
  SdkRequest,
  { command: 'join' | 'play' | 'watchWorlds' | 'watchWorldPage' | 'queue' | 'stored' | 'ping' | 'udp' | 'webrtc' }
>;

/** A result that is JSON already. If it has to wait, the session's later commands do not. */
export class EncodedResult {
  constructor(readonly json: string | Promise<string>) {}
}

async function greet(
  { protocol, token, unlessInUse, newTab }: Commands['hello'][0],
  session: Session,
  { accounts, accountSessions, bans, tabsPlayApart }: GatewayDeps,
  identifyUser: IdentifyUser | undefined,
): Promise<Commands['hello'][1]> {
  if (protocol !== PROTOCOL_VERSION) {
    throw new LobbyError(
      'protocol',
      `The server speaks protocol ${PROTOCOL_VERSION}, and the client ${protocol}. Use the server's version of the SDK`,
    );
  }
  bans.requireNone(session);
  const identified = await identifyUser?.();
  if (identified) {
    // No token is given out, so that signing out of the site is all it takes.
    await accountSessions.identify(session, identified.account, undefined, identified.user);
    return { account: session.account, bySite: true };
  }
  const account = token ? await accounts.byToken(token) : undefined;
  if (!account) return {};
  const staysApart = unlessInUse || (newTab && tabsPlayApart);
  if (staysApart && account.guest && accountSessions.isPlaying(account.id)) return { inUse: true };
  await accountSessions.identify(session, account, token);
  return { account: session.account };
}

export async function handleInLobby(
  request: LobbyRequest,
  session: Session,
  deps: GatewayDeps,
  identifyUser?: IdentifyUser,
): Promise<Commands[keyof Commands][1] | EncodedResult | void> {
  const { lobby, queueing, parties, games, accountSessions, leaderboards, chat, listUpdates } = deps;
  const become = async (proof: Proof): Promise<Identity> => {
    const identity = await accountSessions.issueToken(session, proof);
    await accountSessions.identify(session, identity.account, identity.token);
    return identity;
  };
  switch (request.command) {
    case 'hello': {
      const gateways = deps.otherGateways?.();
      return { ...(await greet(request, session, deps, identifyUser)), ...(gateways?.length ? { gateways } : {}) };
    }
    case 'guest':
      return become({ by: 'guest', ...request });
    case 'signIn':
      return become({ by: 'password', ...request });
    case 'signInWithJwt':
      return become({ by: 'jwt', ...request });
    case 'register':
      return become({ by: 'registering', ...request });
    case 'setName':
      return accountSessions.setName(session, request.name);
    case 'signOut':
      return request.everywhere ? accountSessions.signOutEverywhere(session) : accountSessions.signOut(session);
    case 'changePassword':
      return accountSessions.changePassword(session, request.password, request.newPassword);
    case 'deleteAccount':
      return accountSessions.deleteAccount(session, request.password);
    case 'games':
      return games.list();
    case 'worlds':
      return new EncodedResult(listUpdates.json({ connection: session, isGone: () => session.isDisconnected }));
    case 'worldPage':
      return new EncodedResult(listUpdates.page(request));
    case 'seats':
      return lobby.seats(session);
    case 'myWorlds':
      return lobby.myWorlds(session);

    case 'party':
      return parties.make(session, request.onlooker);
    case 'joinParty':
      return parties.join(session, request.code, request.onlooker);
    case 'watchParty':
      return parties.watch(session, request.onlooker, request.followed);
    case 'leaveParty':
      return parties.leave(session, request.account);
    case 'sayToParty':
      return parties.say(session, request.text);
    case 'invitation':
      return lobby.worldInfo(request.invite);
    case 'run':
      return lobby.run(session, request.game, request.options);
    case 'kill':
      return lobby.kill(session, request.world);
    case 'unqueue':
      return queueing.unqueue(session);
    case 'leave':
      return lobby.leave(session, !request.keep);
    case 'now':
      return Date.now();
    case 'leaderboard':
      return leaderboards.leaderboard(session, request.game, request);
    case 'saved':
      return leaderboards.saved(session, request.game);
    case 'say':
      return chat.say(session, request.text);
    case 'mute':
      return accountSessions.mute(session, request.account, request.muted);
    case 'muted':
      return accountSessions.muted(session);
  }
}
