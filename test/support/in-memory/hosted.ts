import { payloadCheck } from '../../../src/game/schema/values.js';
import { Feed } from '../../../src/gateway/fanout/feed.js';
import { Host } from '../../../src/host/host.js';
import type { HostWrite } from '../../../src/host/protocol/appends.js';
import { BatchBuilder, unpack } from '../../../src/host/protocol/batch.js';
import type { Command, ReportBatch, WorldReport } from '../../../src/host/protocol/messages.js';
import { GameCodec } from '../../../src/wire/codecs/game-codec.js';
import { ClientState } from '../../../src/wire/frames/client-state.js';
import { encodeInput } from '../../../src/wire/messages/input.js';
import { ManualClock } from './manual-clock.js';

/** One world on a real host, feed and decoder, all in this process and on a stepped clock. */
export async function hosted(game, options = {}) {
  const clock = new ManualClock();
  const codec = GameCodec.of(game.schema);
  const reports: WorldReport[] = [];
  const writes: HostWrite[] = [];
  const askers = new Map();
  const queue: Command[] = [];
  const arrived: ReportBatch[] = [];
  const answers: boolean[][] = [];
  let batches = 0;
  let pumping = false;
  let lastLink = 0;

  const host = new Host({
    clock,
    send(batch) {
      arrived.push(structuredClone(batch));
      clock.after(0, pump);
    },
    write(records) {
      writes.push(...structuredClone(records));
      answers.push(records.map(() => true));
      clock.after(0, pump);
    },
    isCongested: () => false,
    importGame: async () => game,
    working() {},
  });
  const tell = (command) => {
    queue.push({ world: 1, ...command });
    pump();
  };
  const watch = (type) => (viewer) => tell({ type, viewer });
  const feed = new Feed(
    { epoch: 0, tickMs: game.schema.tickMs, watch: watch('watch'), unwatch: watch('unwatch') },
    clock,
  );

  let onFrame = (frame: Uint8Array) => feed.receive(frame);

  function take(batch: ReportBatch) {
    for (const report of batch.reports) {
      if (report.type === 'frames') unpack(report.packed, (_world, _player, frame) => onFrame(frame));
      else if ('asked' in report) askers.get(report.asked)(report);
      else if (report.type !== 'durable') reports.push(report);
    }
  }

  function pump() {
    if (pumping) return;
    pumping = true;
    while (queue.length || arrived.length || answers.length) {
      if (arrived.length) take(arrived.shift());
      else if (!queue.length) host.stored(answers.shift());
      else host.receive({ number: ++batches, commands: queue.splice(0) });
    }
    pumping = false;
  }

  /** The result is filled in when the host answers. */
  function ask(type, request) {
    const result: { value?; refusal? } = {};
    askers.set(askers.size + 1, (report) => Object.assign(result, report));
    tell({ type, asked: askers.size, bundle: 'test', ...request });
    return result;
  }

  async function answer(type, request) {
    const result = ask(type, request);
    await clock.run(0);
    if (result.refusal) throw new Error(result.refusal.message);
    return result.value;
  }

  await answer('load', { path: '' });
  const checked = payloadCheck(game.schema.options, 'options')(options);
  await answer('start', { options: checked, level: await answer('level', { options: checked }), kept: true });

  /** Sends a player's inputs and controls, and returns the id of each. */
  function sender(player: number) {
    let lastId = 0;
    const transmit = (input) => {
      const batch = new BatchBuilder<Command>((packed) => ({ type: 'inputs', packed }));
      batch.pack(1, player, encodeInput(codec, { seat: 1, epoch: 0 }, { id: ++lastId, ...input }));
      tell(batch.take()[0]);
      return lastId;
    };
    return {
      send: (name: string, payload?) =>
        transmit({ kind: 'input', name, payload: codec.inputs.named(name).check(payload) }),
      control: (payload) => transmit({ kind: 'controls', payload }),
    };
  }

  /** A binary client of a player, or with 0, of the spectators. */
  function client(player: number) {
    const clientState = new ClientState(codec);
    const self = {
      player,
      clientState,
      bytes: [] as Uint8Array[],
      frames: [] as ReturnType<ClientState['apply']>[],
      backlog: 0,
      gaveUp: false,
      stop: () => {},
      get events() {
        return self.frames.flatMap(({ events }) => events);
      },
      rows: (table: string) =>
        clientState.tables.find(({ name }) => name === table).list.toSorted((a, b) => a.id - b.id),
      ...sender(player),
    };
    self.stop = feed.subscribe(player, {
      send(frame) {
        self.bytes.push(frame.slice());
        self.frames.push(clientState.apply(frame));
      },
      backlog: () => self.backlog,
      giveUp: () => void (self.gaveUp = true),
    });
    return self;
  }

  /** A client of the game's text mode, or of the adapter at `path`. */
  function link(viewer: number, path?: string) {
    const id = ++lastLink;
    const mine = (type) => reports.filter((report) => report.type === type && report.link === id);
    tell({ type: 'open', link: id, viewer, path });
    return {
      send: (data) => tell({ type: 'data', link: id, data }),
      output: () => mine('output').map(({ data }) => data),
    };
  }

  let accounts = 0;
  const seat = (profile = {}) => {
    const { value, refusal } = ask('join', {
      person: { account: ++accounts, name: `P${accounts}`, guest: true },
      profile,
    });
    if (refusal) throw new Error(refusal.message);
    return value as number;
  };

  return {
    clock,
    reports,
    writes,
    ask,
    tell,
    client,
    sender,
    link,
    /** Takes the world's frames away from its own clients. */
    divertFrames: (to: typeof onFrame) => void (onFrame = to),
    /** Seats a player with no client. */
    seat,
    join: () => client(seat()),
    leave: (player: number) => ask('leave', { player }),
    tick: (count = 1) => clock.advance(count * game.schema.tickMs),
    /** What the game has thrown, as far as it is reported yet. */
    failures: () => reports.flatMap((report) => (report.type === 'failed' ? report.failures : [])),
    ending: () => reports.find((report) => report.type === 'ended')?.ending,
  };
}
