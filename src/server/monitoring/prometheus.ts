import { Counter, Gauge, Histogram, Registry } from 'prom-client';
import type { Stats, StatsSample } from './stats.js';

const BUCKETS = [0.0005, 0.001, 0.0025, 0.005, 0.01, 0.02, 0.04, 0.1, 0.25, 1, 5];

/** One number, or one for each value of the metric's label. */
type Figures = number | Readonly<Record<string, number>>;

interface Metric {
  readonly help: string;
  readonly label?: string;
  read(sample: StatsSample): Figures;
}

const each = <Value>(values: Readonly<Record<string, Value>>, figure: (value: Value) => number): Figures =>
  Object.fromEntries(Object.entries(values).map(([label, value]) => [label, figure(value)]));

function cpuSeconds(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1e6;
}

/** A name that ends in `_total` is a counter's, and any other a gauge's. No label's value comes from a client. */
const METRICS: Readonly<Record<string, Metric>> = {
  tickwell_players: { help: "Sessions that have a player's seat", read: ({ players }) => players },
  tickwell_sessions: { help: 'Connected clients', label: 'wire', read: ({ sessions }) => sessions },
  tickwell_worlds: { help: 'Running worlds', label: 'game', read: ({ worlds }) => worlds },
  tickwell_paused_worlds: {
    help: 'Worlds that a mistake has paused',
    label: 'game',
    read: ({ pausedWorlds }) => pausedWorlds,
  },
  tickwell_undone_steps_total: {
    help: 'Steps that failed, and were undone',
    label: 'game',
    read: ({ undoneSteps }) => undoneSteps,
  },
  tickwell_received_bytes_total: {
    help: 'Bytes from clients',
    label: 'wire',
    read: ({ bytes }) => each(bytes, ({ received }) => received),
  },
  tickwell_sent_bytes_total: {
    help: 'Bytes to clients',
    label: 'wire',
    read: ({ bytes }) => each(bytes, ({ sent }) => sent),
  },
  tickwell_link_loss_ratio: { help: 'The mean recent loss of open datagram links', read: ({ loss }) => loss },
  tickwell_dropped_packets_total: {
    help: "Links' packets that the server would not take",
    label: 'cause',
    read: ({ dropped }) => dropped,
  },
  tickwell_refusals_total: { help: 'Refusals by a limit', label: 'limit', read: ({ refusals }) => refusals },
  tickwell_hosts: { help: 'Processes that run worlds', read: ({ hosts }) => hosts.length },
  tickwell_host_busy_ratio: {
    help: 'The share of the last second in which the busiest host had work',
    read: ({ hosts }) => Math.max(0, ...hosts.map(({ busy }) => busy)),
  },
  tickwell_tick_lateness_seconds: {
    help: 'How late ticks began in the last second, on average, on the host where that is worst',
    read: ({ hosts }) => Math.max(0, ...hosts.map(({ lateMs }) => lateMs)) / 1000,
  },
  tickwell_host_restarts_total: {
    help: 'Hosts that ended unasked, whose worlds were moved to another',
    label: 'cause',
    read: ({ hostDeaths }) => hostDeaths,
  },
  tickwell_socket_workers: { help: "Processes that serve the SDK's sockets", read: ({ workers }) => workers.length },
  tickwell_socket_worker_busy_ratio: {
    help: 'The share of the last moments in which the busiest socket worker had work',
    read: ({ workers }) => Math.max(0, ...workers.map(({ busy }) => busy)),
  },
  tickwell_socket_worker_memory_bytes: {
    help: 'The memory of all the socket workers',
    read: ({ workers }) => workers.reduce((sum, { memoryBytes }) => sum + memoryBytes, 0),
  },
  tickwell_socket_worker_restarts_total: {
    help: 'Socket workers that ended unasked, whose clients resumed through another',
    read: ({ workerRestarts }) => workerRestarts,
  },
  tickwell_event_loop_delay_seconds: {
    help: "How late the server's own timers have run, since this was last read",
    label: 'statistic',
    read: ({ loopDelayMs }) => each(loopDelayMs, (ms) => ms / 1000),
  },
  tickwell_nodes: { help: 'The nodes of the cluster that this one reaches, with itself', read: ({ bus }) => bus.nodes },
  tickwell_bus_sent_bytes_total: { help: 'Bytes to other nodes', read: ({ bus }) => bus.bytesSent },
  tickwell_bus_received_bytes_total: { help: 'Bytes from other nodes', read: ({ bus }) => bus.bytesReceived },
  tickwell_bus_repairs_total: { help: 'Messages to other nodes that were sent again', read: ({ bus }) => bus.repaired },
  process_cpu_seconds_total: { help: 'Processor time, without the hosts and socket workers', read: cpuSeconds },
  process_resident_memory_bytes: {
    help: 'Memory, without the hosts and socket workers',
    read: () => process.memoryUsage.rss(),
  },
  nodejs_heap_size_used_bytes: { help: 'The heap in use', read: () => process.memoryUsage().heapUsed },
};

/** Begins to gather the histograms. The result gives them, and a sample, in Prometheus's text format. */
export function metricsOf(stats: Stats): (sample: StatsSample) => Promise<string> {
  const lasting = new Registry();
  const histogram = (name: string, help: string): ((ms: number) => void) => {
    const metric = new Histogram({ name, help, buckets: BUCKETS, registers: [lasting] });
    return (ms) => metric.observe(ms / 1000);
  };
  stats.on('ticks', histogram('tickwell_tick_seconds', 'One tick of all the worlds that a host steps together'));
  stats.on('commits', histogram('tickwell_store_commit_seconds', 'From asking to store journals until they are'));

  return (sample) => {
    const registry = Registry.merge([lasting]);
    for (const [name, { help, label, read }] of Object.entries(METRICS)) {
      const shape = { name, help, labelNames: label ? [label] : [], registers: [registry] };
      const metric = name.endsWith('_total') ? new Counter(shape) : new Gauge(shape);
      const figures = read(sample);
      if (typeof figures === 'number') metric.inc(figures);
      else for (const [value, figure] of Object.entries(figures)) metric.inc({ [label as string]: value }, figure);
    }
    return registry.metrics();
  };
}
