import type { Duplex } from 'node:stream';
import { systemClock as clock, every } from '../../base/clock.js';
import { messageOf, stackOf } from '../../base/errors.js';
import type { Log } from '../../base/log.js';
import { UDP_READER } from '../../base/package-paths.js';
import { Pipe } from '../../base/pipe.js';
import { connectPrivately } from '../../base/private-port.js';
import { UdpSocket } from '../../gateway/datagram/udp-socket.js';
import { BusyMeter } from '../../gateway/network/busy-meter.js';
import type { Address } from '../../gateway/network/udp-address.js';
import { type FromWorker, STATUS_MS, type ToWorker } from '../../gateway/workers/messages.js';
import { Outbox } from '../../gateway/workers/outbox.js';
import { HandedSockets } from '../../gateway/workers/worker-end/handed-sockets.js';
import { Naps } from '../../gateway/workers/worker-end/naps.js';
import { WorkerConnections } from '../../gateway/workers/worker-end/worker-connections.js';
import { WorkerLimits } from '../../gateway/workers/worker-end/worker-limits.js';
import { WorkerWorlds } from '../../gateway/workers/worker-end/worker-worlds.js';
import { unpack } from '../../host/protocol/batch.js';
import { SharedSpending } from '../../lobby/limits/shared-spending.js';
import { openSdkSockets } from '../sdk-sockets.js';
import { bindPorts } from './ports.js';
import type { WorkerSettings } from './settings.js';

/** A worker does not sleep for this long after a command, whose answer will come, or a datagram of the text protocol. */
const AWAKE_MS = { command: 50, datagram: 10_000 };
/** While this much waits to leave for the server, the text protocol's datagrams are dropped, as a network would. */
const MAX_DATAGRAM_BACKLOG = 2 ** 20;

/** Builds the parts of a socket worker. `exit` ends its process. */
export async function buildWorker(settings: WorkerSettings, stream: Duplex, exit: () => void): Promise<HandedSockets> {
  const { id, secret, ports } = settings;
  const outbox = new Outbox<FromWorker>({ send: (parts) => pipe.send(parts) }, setImmediate);
  const tell = (message: FromWorker): void => outbox.add(message);
  const early: FromWorker[] = [];
  let tellLog = (message: FromWorker): void => void early.push(message);
  const logAt = (level: 'info' | 'warn' | 'error') => (text: string, detail?: string) =>
    tellLog({ type: 'log', level, text, detail });
  const log: Log = { info: logAt('info'), warn: logAt('warn'), error: logAt('error') };
  const { udp, webrtcPort } = await bindPorts(settings, log);

  const nobody = new Int32Array(new SharedArrayBuffer(4));
  const naps = new Naps({
    clock,
    hostsIfAllTick: () =>
      connections.areAllInWorlds && !handed.hasTunnels && !datagrams?.mayHaveMore ? worlds.hostsIfAllTick() : undefined,
    sleep(ms) {
      outbox.flush();
      Atomics.wait(nobody, 0, 0, ms);
    },
    afterTurn: setImmediate,
  });
  const limits = new WorkerLimits(settings.limits, clock, log);
  const spending = new SharedSpending(limits);
  const meter = new BusyMeter(() => naps.sleptMs);
  const isBusy = settings.shedLoad ? meter.isBusy : undefined;
  const sockets = openSdkSockets({ ...settings, udp, webrtcPort, isBusy }, { limits, clock, log });
  const worlds: WorkerWorlds = new WorkerWorlds({
    clock,
    outbox,
    noteInput: naps.noteInput,
    backlog: () => pipe.backlog,
    connect: (port) => connectPrivately(port, secret, id),
    stranded: (world) => connections.strand(world),
  });
  const connections: WorkerConnections = new WorkerConnections(sockets.sdk, worlds, (message) => {
    if (message.type === 'command') naps.stayAwake(AWAKE_MS.command);
    tell(message);
  });
  const handed: HandedSockets = new HandedSockets(settings.tls, {
    tell,
    accept(socketId, client, { request, head, peer }) {
      sockets.traffic.watch(client, 'websocket');
      const upgrade = { request, stream: client, head: Buffer.from(head), from: peer.from };
      return sockets.websocket.accept(upgrade, (socket) => connections.open(socketId, socket, peer));
    },
  });

  function receiveDatagram(data: Buffer, from: Address): void {
    naps.noteInput();
    if (!ports.isShared || sockets.udpLinks.has(data)) return sockets.receiveLinkDatagram(data, from);
    naps.stayAwake(AWAKE_MS.datagram);
    if (pipe.backlog < MAX_DATAGRAM_BACKLOG) tell({ type: 'datagram', data, from });
  }
  const datagrams: UdpSocket | undefined =
    udp && new UdpSocket(udp.socket, UDP_READER, { clock, log }, receiveDatagram);

  let [due, lateMs] = [clock.now() + STATUS_MS, 0];
  function tellStatus(asked?: number): void {
    const { user, system } = process.cpuUsage();
    const usage = {
      cpuSeconds: (user + system) / 1e6,
      memoryBytes: process.memoryUsage.rss(),
      busy: meter.read(),
      lateMs,
    };
    const counts = { sockets: sockets.stats(), refusals: limits.takeRefusals(), spent: spending.take() };
    connections.tellChanges();
    tell({ type: 'status', status: { ...usage, ...counts, offersWebRtc: !!webrtcPort }, asked });
  }
  every(clock, STATUS_MS, () => {
    lateMs = Math.max(0, clock.now() - due);
    due = clock.now() + STATUS_MS;
    tellStatus();
  });

  function take(message: ToWorker): void {
    switch (message.type) {
      case 'mirror':
        return worlds.update(message.mirror);
      case 'forget':
        return worlds.forget(message.world);
      case 'spent':
        return spending.add(message.spent);
      case 'certificate':
        return handed.renew(message.tls);
      case 'status':
        return tellStatus(message.asked);
      case 'sendAway':
        return sockets.sdk.close();
      case 'stop':
        return void sockets.close().then(() => setImmediate(() => stream.end(exit)));
      case 'write':
      case 'read':
      case 'end':
      case 'destroy':
      case 'upgrade':
        return handed.receive(message);
      default:
        return connections.receive(message);
    }
  }

  const pipe: Pipe = new Pipe(stream, clock, {
    message(parts) {
      for (const part of parts) {
        try {
          if (part instanceof Uint8Array) unpack(part, (world, _, frame) => worlds.worlds.get(world)?.framed(frame));
          else take(part as ToWorker);
        } catch (error) {
          log.error(`A socket worker failed to serve a connection: ${messageOf(error)}`, stackOf(error));
        }
      }
    },
    closed: exit,
    pipeFrom: (host) => worlds.pipeFrom(host),
  });
  tellLog = tell;
  early.forEach(tell);
  return handed;
}
