import { expect, test } from 'vitest';
import { MAX_UNANSWERED } from '../../src/client/seat/input-sender.js';
import { MAX_ID_LENGTH, MAX_REGIONS, MIN_TICK_MS } from '../../src/game/checks/definition-check.js';
import { MAX_LISTED_WORLDS } from '../../src/game/checks/lasting-check.js';
import { MAX_STEPS } from '../../src/game/schema/values.js';
import { MAX_WORLD_KEY_LENGTH } from '../../src/game/schema/world-key.js';
import { MAX_ROWS } from '../../src/game/tables/table-set.js';
import { LOG_BURST } from '../../src/gateway/adapter/client-log.js';
import { MAX_SEND_QUEUE } from '../../src/gateway/datagram/udp-sender.js';
import { MAX_OPENING } from '../../src/gateway/datagram/webrtc-links.js';
import { MAX_BACKLOG_BYTES, MAX_STALL_MS } from '../../src/gateway/fanout/feed.js';
import { MAX_PENDING_BYTES } from '../../src/gateway/fanout/subscriber.js';
import { MAX_LIST_LIMIT } from '../../src/gateway/http/admin-api.js';
import { MAX_DEPTH, MAX_LEADERBOARD_LIMIT, MAX_LEADERBOARD_OFFSET } from '../../src/gateway/request-fields.js';
import { MAX_UNREAD_BYTES } from '../../src/gateway/sdk/connection.js';
import { MAX_EARLY_BYTES } from '../../src/gateway/sdk/early-messages.js';
import { MAX_WAITING_DATAGRAMS } from '../../src/gateway/text/player.js';
import { SILENCE_CHECK_MS } from '../../src/gateway/websocket/server.js';
import { MAX_INPUTS_PER_TURN } from '../../src/host/bots/seated-bot.js';
import { MAX_DATAGRAM_BYTES, MAX_LOG_LENGTH } from '../../src/host/world/adapter-channels.js';
import { HOOK_TIMEOUT_MS } from '../../src/host/world/async-hooks.js';
import { MAX_BUFFERED_CONTROLS } from '../../src/host/world/control-buffers.js';
import { MAX_CHARACTERS, MAX_LISTED, MAX_PARTS, MAX_TEXT } from '../../src/host/world/inspect.js';
import { LAGGING_MS } from '../../src/link/outbox.js';
import { MAX_NAME, MAX_PASSWORD } from '../../src/lobby/accounts/credential-forms.js';
import { MAX_BANS } from '../../src/lobby/admin/user-commands.js';
import { ACCOUNT_CHAT_RATE, MAX_CHAT_LENGTH, WORLD_CHAT_RATE } from '../../src/lobby/chat.js';
import { MAX_LISTED_SLEEPERS } from '../../src/lobby/lasting/listed-sleepers.js';
import { MAX_QUEUED_ACCOUNTS } from '../../src/lobby/matchmaking/queue.js';
import { MAX_PARTY_SIZE } from '../../src/lobby/parties.js';
import { MAX_WAITING_REPLAYS } from '../../src/lobby/replays.js';
import { MAX_KEPT_SEATS } from '../../src/lobby/seats/admission.js';
import { MAX_SPECTATORS } from '../../src/lobby/seats/seating.js';
import { MAX_MUTES } from '../../src/lobby/sessions/account-sessions.js';
import { MAX_WAITING_COMMANDS } from '../../src/lobby/sessions/session.js';
import { MAX_PRIVATE_WORLDS } from '../../src/lobby/worlds/join-limits.js';
import { HANDSHAKE_MS, MAX_HANDSHAKES } from '../../src/server/listen/tls-handshake-limit.js';
import { flagOf } from '../../src/server/settings/define.js';
import { LIMIT_SETTINGS } from '../../src/server/settings/limits.js';
import { MAX_BACKLOG } from '../../src/store/mail/destinations.js';
import { MAX_FAILURES_PER_WORLD } from '../../src/store/queries/failures.js';
import { MAX_UNHANDLED_BYTES } from '../../src/supervisor/hosts/host-client.js';
import { MAX_ITEMS } from '../../src/wire/messages/input.js';
import { MAX_REWIND_MS } from '../../src/world/engine/lag-history.js';
import { MAX_REASON_LENGTH } from '../../src/world/engine/loaded-game.js';
import { MAX_TRANSFERRED } from '../../src/world/engine/mail-api.js';
import { MAX_GROUPS_PER_PLAYER } from '../../src/world/engine/roster.js';
import { MAX_KEPT_RESULTS } from '../../src/world/engine/simulation.js';
import { MAX_TIMERS } from '../../src/world/engine/timer-queue.js';
import {
  MAX_KEY_LENGTH,
  MAX_OPEN_CALLS,
  MAX_OUTPUTS_PER_FRAME,
  MAX_PHASE_LENGTH,
  MAX_RATED,
} from '../../src/world/engine/world-api.js';
import { MAX_WINDOW_CHARACTERS, MAX_WINDOW_FRAMES } from '../../src/world/journal/replay-frames.js';
import { tokensOf } from '../support/manual.js';

/** The limits that have no flag, under their headings and in the order of the page, each with a word of its row. */
const FIXED = {
  Schema: [
    ["game's id", MAX_ID_LENGTH],
    ['tickMs', MIN_TICK_MS],
    ['Regions', MAX_REGIONS],
    ['`worlds`', MAX_LISTED_WORLDS],
  ],
  Worlds: [
    ['Rows', MAX_ROWS],
    ['Steps', MAX_STEPS],
    ['Timers', MAX_TIMERS],
    ['key', MAX_KEY_LENGTH],
    ['Events', MAX_OUTPUTS_PER_FRAME],
    ['Groups', MAX_GROUPS_PER_PLAYER],
    ['rate', MAX_RATED],
    ['calls', MAX_OPEN_CALLS],
    ['Results', MAX_KEPT_RESULTS],
    ['phase', MAX_PHASE_LENGTH],
    ['reason', MAX_REASON_LENGTH],
    ['asSeenBy', MAX_REWIND_MS],
    ['Controls', MAX_BUFFERED_CONTROLS],
    ['bot', MAX_INPUTS_PER_TURN],
    ['admit', HOOK_TIMEOUT_MS],
    ['Spectators', MAX_SPECTATORS],
  ],
  'Lasting worlds': [
    ["world's key", MAX_WORLD_KEY_LENGTH],
    ['Letters', MAX_BACKLOG],
    ['transfer', MAX_TRANSFERRED],
    ['note', MAX_REASON_LENGTH],
    ['Kept seats', MAX_KEPT_SEATS],
    ['Sleeping', MAX_LISTED_SLEEPERS],
  ],
  'SDK clients': [
    ['unanswered', MAX_UNANSWERED],
    ['host', MAX_UNHANDLED_BYTES],
    ['Items', MAX_ITEMS],
    ['Frames', MAX_BACKLOG_BYTES],
    ['link', LAGGING_MS],
    ['skipped', MAX_STALL_MS],
    ['Events', MAX_PENDING_BYTES],
    ['waiting to be sent', MAX_UNREAD_BYTES],
    ['offers', MAX_OPENING],
    ['out of order', MAX_EARLY_BYTES],
    ['pinged', SILENCE_CHECK_MS],
  ],
  Accounts: [
    ['Private', MAX_PRIVATE_WORLDS],
    ['mutes', MAX_MUTES],
    ['name', MAX_NAME],
    ['password', MAX_PASSWORD],
  ],
  'The lobby': [
    ['queues', MAX_QUEUED_ACCOUNTS],
    ['party', MAX_PARTY_SIZE],
    ['Commands', MAX_WAITING_COMMANDS],
    ['chat', MAX_CHAT_LENGTH],
    ['account', ACCOUNT_CHAT_RATE[0]],
    ['world', WORLD_CHAT_RATE[0]],
    ['limit', MAX_LEADERBOARD_LIMIT],
    ['offset', MAX_LEADERBOARD_OFFSET],
    ['Depth', MAX_DEPTH],
  ],
  Replays: [
    ['Frames', MAX_WINDOW_FRAMES],
    ['Size', MAX_WINDOW_CHARACTERS],
    ['replays', MAX_WAITING_REPLAYS],
  ],
  'Text clients and adapters': [
    ['seated', MAX_WAITING_DATAGRAMS],
    ['leave the server', MAX_SEND_QUEUE],
    ['a game writes', MAX_DATAGRAM_BYTES],
    ['line of `log`', MAX_LOG_LENGTH],
    ['Lines of `log`', LOG_BURST],
  ],
  'The server': [
    ['Time for a TLS handshake', HANDSHAKE_MS],
    ['handshakes in progress', MAX_HANDSHAKES],
  ],
  Administration: [
    ['Bans', MAX_BANS],
    ['Failures', MAX_FAILURES_PER_WORLD],
    ['list', MAX_LIST_LIMIT],
    ['inspector', MAX_LISTED],
    ['state', MAX_CHARACTERS],
    ['string', MAX_TEXT],
    ['Entries', MAX_PARTS],
  ],
};
const UNITS = { s: 1000, KiB: 2 ** 10, MiB: 2 ** 20 };

function onPage(figure: string) {
  const [number, unit] = figure.replaceAll(',', '').split(' ');
  return figure === '2⁴⁸' ? 2 ** 48 : number * (UNITS[unit] ?? 1);
}

/** The rows of every table whose second column is `Limit`. */
function limitsOnPage() {
  let heading: string;
  return tokensOf('docs/reference/limits.md').flatMap((token) => {
    if (token.type === 'heading') heading = token.text;
    if (token.type !== 'table' || token.header[1].text !== 'Limit') return [];
    const flagColumn = token.header.findIndex(({ text }) => text === 'Flag');
    return token.rows.map((row) => ({
      heading,
      what: row[0].text,
      limit: onPage(row[1].text),
      flag: row[flagColumn]?.text,
    }));
  });
}

const rows = limitsOnPage();

test('each limit that can be set is on the page, with its flag and its default', () => {
  const listed = rows.filter(({ flag }) => flag).map(({ flag, limit }) => [flag, limit]);
  const settable = Object.entries(LIMIT_SETTINGS)
    .filter(([, setting]) => 'takes' in setting)
    .map(([key, { schema }]) => [`\`${flagOf(key)}\``, schema.parse(undefined) * (key.endsWith('Seconds') ? 1000 : 1)]);
  expect(listed.sort()).toEqual(settable.sort());
});

test('each other limit on the page is the one in the code', () => {
  expect(rows.filter(({ flag }) => !flag).map(({ heading, what, limit }) => [heading, what, limit])).toEqual(
    Object.entries(FIXED).flatMap(([heading, limits]) =>
      limits.map(([word, limit]) => [heading, expect.stringContaining(word), limit]),
    ),
  );
});
