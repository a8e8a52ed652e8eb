import type { Socket } from 'node:net';
import { type Clock, every, waitAtMost } from '../../../base/clock.js';
import type { Log } from '../../../base/log.js';
import type { Limits } from '../../../lobby/limits/limits.js';
import { SharedSpending } from '../../../lobby/limits/shared-spending.js';
import { addStats, noStats, type SocketStats, type WorkerStats } from '../../network/socket-stats.js';
import type { Address } from '../../network/udp-address.js';
import { type Admitted, STATUS_MS, type ToWorker, type WorkerStatus } from '../messages.js';
import { Relay } from './relay.js';
import { Tunnel } from './tunnel.js';
import { type SessionOf, WorkerClient, type WorkerParent, type WorkerProcess } from './worker-client.js';

/** A worker that has said nothing for so many checks is stuck. Checks are counted, since the server may be held up. */
export const MAX_SILENT_CHECKS = 10;
/** One that has yet to say anything has this many times as long. */
const STARTING = 12;
/** One that has been silent for more than this many gets no new clients while there is another. */
const LATE_CHECKS = 2;
/** How long metrics wait for a worker, before they make do with its last status. */
const REFRESH_MS = 1000;
/** A worker that dies before it is ready is started again only after this long. */
const RESTART_MS = 1000;

const isLate = ({ status, silentChecks }: WorkerClient): boolean => !!status && silentChecks > LATE_CHECKS;

const byFitness = (a: WorkerClient, b: WorkerClient): number =>
  Number(isLate(a)) - Number(isLate(b)) || Number(!a.status) - Number(!b.status) || a.clients - b.clients;

export interface PoolDeps {
  readonly size: number;
  /** Starts the worker of this place in the pool, which decides its ports. No two workers ever have the same `id`. */
  start(place: number, id: number): WorkerProcess;
  readonly limits: Limits;
  readonly clock: Clock;
  readonly log: Log;
  secured(tunnel: Tunnel): void;
  datagram(data: Buffer, from: Address): void;
}

/** The socket workers. It shares the clients out among them, and puts a new one in the place of any that dies. */
export class WorkerPool implements WorkerParent {
  readonly clock: Clock;
  readonly log: Log;
  readonly relay = new Relay();
  readonly secured: PoolDeps['secured'];
  readonly datagram: PoolDeps['datagram'];
  restarts = 0;
  private readonly workers = new Set<WorkerClient>();
  private readonly spending: SharedSpending;
  private readonly ofDead = noStats();
  private readonly timers = new Set<() => void>();
  private lastId = 0;
  private isClosed = false;

  constructor(private readonly deps: PoolDeps) {
    ({ clock: this.clock, log: this.log, secured: this.secured, datagram: this.datagram } = deps);
    this.spending = new SharedSpending(deps.limits);
  }

  get offersWebRtc(): boolean {
    return [...this.workers].some(({ status }) => status?.offersWebRtc);
  }

  /** Settles when every worker is ready. */
  async open(): Promise<void> {
    this.timers.add(every(this.clock, STATUS_MS, () => this.check()));
    const workers = Array.from({ length: this.deps.size }, (_, place) => this.start(place));
    await Promise.all(workers.map((worker) => this.askStatus(worker)));
    const dead = workers.find(({ status }) => !status);
    if (dead) throw new Error(`A socket worker did not start (${await dead.process.exited})`);
  }

  private start(place: number): WorkerClient {
    const id = ++this.lastId;
    const worker = new WorkerClient(id, this.deps.start(place, id), this);
    this.workers.add(worker);
    void worker.gone.then(async () => {
      const { status, process } = worker;
      this.workers.delete(worker);
      if (status) addStats(this.ofDead, { ...status.sockets, links: 0, loss: 0 });
      if (this.isClosed) return;
      this.restarts++;
      if (status) this.start(place);
      else this.startLater(place);
      const cause = worker.killedFor ?? (await process.exited);
      this.log.error(`A socket worker died (${cause}). The clients of process ${process.pid} resume through another`);
    });
    return worker;
  }

  private startLater(place: number): void {
    const cancel = this.clock.after(RESTART_MS, () => {
      this.timers.delete(cancel);
      this.start(place);
    });
    this.timers.add(cancel);
  }

  private check(): void {
    this.share(this.spending.take());
    for (const worker of this.workers)
      if (++worker.silentChecks > MAX_SILENT_CHECKS * (worker.status ? 1 : STARTING))
        worker.kill('it stood still, and was ended');
  }

  /** The one with the fewest clients: of those that are ready, or else starting, or else late. */
  private pick(): WorkerClient | undefined {
    const living = [...this.workers].filter(({ isGone }) => !isGone);
    return living.sort(byFitness).at(0);
  }

  /** Has a worker begin TLS on a connection. */
  secure(socket: Socket): void {
    const worker = this.pick();
    if (worker) worker.hand(socket);
    else socket.destroy();
  }

  /** Gives an SDK's WebSocket to a worker, or returns false if there is none. */
  upgrade(stream: Socket | Tunnel, admitted: Admitted, sessionOf: SessionOf): boolean {
    if (stream instanceof Tunnel) return [...this.workers].some((each) => each.upgrade(stream, admitted, sessionOf));
    const worker = this.pick();
    worker?.hand(stream, admitted, sessionOf);
    return !!worker;
  }

  tellAll(message: ToWorker): void {
    for (const worker of this.workers) worker.tell(message);
  }

  status(worker: WorkerClient, { refusals, spent }: WorkerStatus): void {
    for (const [cause, from, count] of refusals) this.deps.limits.count(cause, from, count);
    this.spending.add(spent);
    this.share(spent, worker);
  }

  private share(spent: WorkerStatus['spent'], from?: WorkerClient): void {
    if (spent.length) for (const worker of this.workers) if (worker !== from) worker.tell({ type: 'spent', spent });
  }

  private askStatus(worker: WorkerClient): Promise<unknown> {
    return worker.ask((asked) => worker.tell({ type: 'status', asked })).catch(() => {});
  }

  /** Settles when the figures are of this moment, except those of a worker that is late. */
  async refresh(): Promise<void> {
    const ready = [...this.workers].filter((worker) => worker.status && !isLate(worker));
    await waitAtMost(this.clock, REFRESH_MS, Promise.all(ready.map((worker) => this.askStatus(worker))));
  }

  /** Adds the counts of all the workers that there have been. */
  addStatsTo(total: SocketStats): void {
    addStats(total, this.ofDead);
    for (const { status } of this.workers) if (status) addStats(total, status.sockets);
  }

  stats(): WorkerStats[] {
    return [...this.workers].flatMap(({ status, clients, process: { pid } }) => {
      if (!status) return [];
      const { busy, lateMs, cpuSeconds, memoryBytes } = status;
      return { pid, clients, busy, lateMs, cpuSeconds, memoryBytes };
    });
  }

  /** Has the workers tell their clients that the server will be back, and end. */
  async close(): Promise<void> {
    const workers = [...this.workers];
    this.isClosed = true;
    this.tellAll({ type: 'stop' });
    await Promise.all(workers.flatMap(({ gone, process }) => [gone, process.exited]));
    for (const cancel of this.timers) cancel();
  }
}
