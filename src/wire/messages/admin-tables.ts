import type { Ban, SessionReport, WorldSummary } from './admin.js';

// What the admin page's tables say. The page draws these cells and the server searches them, so the two cannot differ.

/** A text, and the tags beside it. */
export type Cell = readonly [text: string, ...tags: (string | false | undefined)[]];

/** A row's cells, by heading. */
export type Cells<Item> = Readonly<Record<string, (item: Item) => Cell>>;

export type NodeSession = SessionReport & { readonly node: string };

const MINUTE_MS = 60_000;
const LAST_DATE = Date.UTC(10_000, 0) - 1;
const WIRES = { websocket: 'WebSocket', udp: 'UDP', webrtc: 'WebRTC', text: 'Text', adapter: 'Adapter' };

/** Like `2031-05-04 17:00 UTC`. */
export const timeText = (ms: number): string => `${new Date(ms).toISOString().slice(0, 16).replace('T', ' ')} UTC`;

/** The end of a ban is rounded up, so that nobody is told to come back too early. */
export const endText = (ms: number): string => timeText(Math.ceil(ms / MINUTE_MS) * MINUTE_MS);

export const WORLD_CELLS = {
  World: ({ id, game, key, kind, durable, paused, lasting, mail }) => [
    `${game} ${id}`,
    key && `key ${key}`,
    lasting && 'lasting',
    !!mail && `${mail} ${mail === 1 ? 'letter waits' : 'letters wait'}`,
    paused && 'paused',
    kind === 'private' && 'private',
    !durable && 'not stored',
  ],
  Players: ({ players, seats }) => [`${players} of ${seats}`],
  Bots: ({ bots }) => [`${bots}`],
  Watching: ({ spectators }) => [`${spectators}`],
  Phase: ({ phase, open }) => [phase || '–', !open && 'closed'],
  Node: ({ node = '' }) => [node],
} satisfies Cells<WorldSummary>;

/** The store searches these worlds by their id, game and key alone. */
export const SLEEPER_CELLS = {
  World: (world) => {
    const [name, ...tags] = WORLD_CELLS.World({ ...world, lasting: undefined, paused: undefined });
    return [name, !world.asleep && 'set aside', ...tags];
  },
  // One that has yet to start has not said how many seats it has.
  Players: ({ players, seats }) => [seats ? `${players} of ${seats}` : '–'],
  Phase: ({ phase }) => [phase || '–'],
  Wakes: ({ asleep, paused, wakeAt }) => {
    if (!asleep) return [`When resumed. ${paused ?? ''}`];
    return [wakeAt === undefined ? 'When needed' : wakeAt > LAST_DATE ? 'After the year 9999' : timeText(wakeAt)];
  },
} satisfies Cells<WorldSummary>;

export const SESSION_CELLS = {
  Account: ({ account, name, party }) =>
    account
      ? [
          account.name,
          `${account.admin ? 'admin ' : account.guest ? 'guest ' : ''}#${account.id}`,
          !!party && `party ${party}`,
        ]
      : [name],
  Wire: ({ wire }) => [wire ? WIRES[wire] : '–'],
  Address: ({ address = '–' }) => [address],
  World: ({ game, world, spectating }) => (game ? [`${game} ${world ?? 'practice'}`, spectating && 'watching'] : ['–']),
  Node: ({ node }) => [node],
} satisfies Cells<NodeSession>;

export const BAN_CELLS = {
  Who: ({ account, target }) => (account ? [account.name, `#${account.id}`] : [target]),
  Reason: ({ reason }) => [reason],
  By: ({ by }) => [by],
  Since: ({ since }) => [timeText(since)],
  Ends: ({ until }) => [until === undefined ? 'Never' : endText(until)],
} satisfies Cells<Ban>;
