import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { packagePath } from '../../src/base/package-paths.js';
import { flagOf } from '../../src/server/settings/define.js';
import { LIMIT_SETTINGS } from '../../src/server/settings/limits.js';

const read = (path: string) => readFileSync(packagePath(path), 'utf8');

/** For each row with no flag, in order: a word of it, the file that holds the limit, and the text just before that. */
const SOURCES = [
  ['handshake', 'server/handshakes', 'HANDSHAKE_MS ='],
  ['Handshakes', 'server/handshakes', 'MAX_HANDSHAKES ='],
  ['id', 'game/definition-check', 'must be 1 to'],
  ['tickMs', 'game/definition-check', 'tickMs >='],
  ['Regions', 'game/definition-check', 'MAX_REGIONS ='],
  ['Rows', 'game/table-set', 'MAX_ROWS ='],
  ['Steps', 'game/values', 'MAX_STEPS ='],
  ['Timers', 'host/timer-queue', 'MAX_TIMERS ='],
  ['key', 'host/world-api', "checkText = checkOf({ kind: 'string', max:"],
  ['Events', 'host/world-api', 'MAX_OUTPUTS_PER_FRAME ='],
  ['Groups', 'host/roster', 'MAX_GROUPS_PER_PLAYER ='],
  ['rate', 'host/world-api', 'MAX_RATED ='],
  ['calls', 'host/world-api', 'MAX_OPEN_CALLS ='],
  ['phase', 'host/world-api', "phase: { kind: 'string', max:"],
  ['reason', 'host/loaded-game', 'cutText(reason,'],
  ['asSeenBy', 'host/history', 'MAX_REWIND_MS ='],
  ['Controls', 'host/control-buffers', 'MAX_BUFFERED ='],
  ['bot', 'host/seated-bot', 'MAX_INPUTS_PER_TURN ='],
  ['admit', 'host/outside', 'OUTSIDE_TIMEOUT_MS ='],
  ['Spectators', 'lobby/seating', 'MAX_SPECTATORS ='],
  ['name', 'lobby/credentials', 'MAX_NAME ='],
  ['password', 'lobby/credentials', 'MAX_PASSWORD ='],
  ['Private', 'lobby/lobby', 'MAX_PRIVATE_WORLDS ='],
  ['mutes', 'lobby/members', 'MAX_MUTES ='],
  ['queues', 'lobby/match-queue', 'MAX_WAITING ='],
  ['Commands', 'lobby/session', 'MAX_WAITING_COMMANDS ='],
  ['chat', 'lobby/chat', 'MAX_LENGTH ='],
  ['account', 'lobby/chat', 'ACCOUNT_LIMIT = ['],
  ['world', 'lobby/chat', 'WORLD_LIMIT = ['],
  ['limit', 'gateway/request-fields', 'limit: z.int().min(1).max('],
  ['offset', 'gateway/request-fields', 'offset: z.int().min(0).max('],
  ['Depth', 'gateway/request-fields', 'MAX_DEPTH ='],
  ['unanswered', 'client/input-sender', 'MAX_UNANSWERED ='],
  ['host', 'supervisor/host-link', 'MAX_BACKLOG_BYTES ='],
  ['Items', 'wire/input-message', 'MAX_ITEMS ='],
  ['Frames', 'gateway/feed', 'MAX_BACKLOG_BYTES ='],
  ['link', 'link/outbox', 'LAGGING_MS ='],
  ['skipped', 'gateway/feed', 'MAX_STALL_MS ='],
  ['Events', 'gateway/subscriber', 'MAX_PENDING_BYTES ='],
  ['waits to leave', 'gateway/sdk-connection', 'MAX_UNREAD_BYTES ='],
  ['offers', 'gateway/webrtc', 'MAX_OPENING ='],
  ['pinged', 'gateway/websocket', 'SILENCE_CHECK_MS ='],
  ['replay', 'host/playback', 'MAX_WINDOW_FRAMES ='],
  ['Size', 'host/playback', 'MAX_WINDOW_CHARACTERS ='],
  ['replays', 'lobby/replays', 'MAX_WAITING ='],
  ['Bans', 'lobby/users', 'MAX_BANS ='],
  ['list', 'gateway/admin-api', 'limit: z.int().min(0).max('],
  ['inspector', 'host/inspect-world', 'MAX_LISTED ='],
  ['state', 'host/inspect-world', 'MAX_CHARACTERS ='],
  ['text', 'host/inspect-world', 'MAX_TEXT ='],
  ['Parts', 'host/inspect-world', 'MAX_PARTS ='],
  ['seat', 'gateway/text-player', 'MAX_WAITING ='],
  ['leave the server', 'server/gateways', 'MAX_SEND_QUEUE ='],
  ['from a game', 'host/adapter-links', 'MAX_DATAGRAM_BYTES ='],
  ['log', 'host/adapter-links', 'cutText(String(message),'],
  ['log', 'gateway/client-notes', 'BURST ='],
];
const UNITS = { s: 1000, KiB: 2 ** 10, MiB: 2 ** 20 };

function inCode(file: string, before: string) {
  const [, after = ''] = read(`src/${file}.ts`).split(before);
  const factors = /^[\d_ *]*/.exec(after)[0].replaceAll('_', '').split(' * ');
  return factors.map((factor) => factor.split('**')).reduce((product, [base, power = 1]) => product * base ** power, 1);
}

function onPage(figure: string) {
  const [number, unit] = figure.replaceAll(',', '').split(' ');
  return figure === '2⁴⁸' ? 2 ** 48 : number * (UNITS[unit] ?? 1);
}

const rows = read('docs/limits.md').split('\n## ')[0].match(/^\|.*/gm).slice(2);
const cells = rows.map((row) => row.split('|').map((cell) => cell.trim()));

test('each limit that can be set is on the page, with its flag and its default', () => {
  const settable = Object.entries(LIMIT_SETTINGS).filter(([, setting]) => 'takes' in setting);
  expect(cells.filter(([, , , , flag]) => flag).map(([, , , figure, flag]) => [flag, onPage(figure)])).toEqual(
    settable.map(([key, { schema }]) => [
      `\`${flagOf(key)}\``,
      schema.parse(undefined) * (key.endsWith('Seconds') ? 1000 : 1),
    ]),
  );
});

test('each other limit on the page is the one in the code', () => {
  expect(cells.filter(([, , , , flag]) => !flag).map(([, , what, figure]) => [what, onPage(figure)])).toEqual(
    SOURCES.map(([word, file, before]) => [expect.stringContaining(word), inCode(file, before)]),
  );
});
