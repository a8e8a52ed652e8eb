import type { NodeReport, NodeStats } from '../../src/wire/messages/admin.js';

/** What a node, or all together, did between two samples. A figure that nothing was measured for is `null`. */
export interface Rates {
  readonly players: number;
  readonly tickMs: number | null;
  readonly sentPerSecond: number | null;
  readonly receivedPerSecond: number | null;
  readonly lossPercent: number | null;
}

export const sum = (numbers: readonly number[]): number => numbers.reduce((total, number) => total + number, 0);

const bytesOf = ({ bytes }: NodeStats, way: 'sent' | 'received'): number =>
  sum(Object.values(bytes).map((counts) => counts[way]));
const linksOf = ({ sessions }: NodeStats): number => (sessions.udp ?? 0) + (sessions.webrtc ?? 0);

type Sampled = Pick<NodeReport, 'node' | 'vitals'>;

/** Players and bytes are summed. Tick time is the mean of all ticks, and loss the mean of all datagram links. */
export function ratesOf(earlier: readonly Sampled[], nodes: readonly Sampled[]): Rates {
  const spans = nodes.flatMap(({ node, vitals: to }) => {
    const from = earlier.find((report) => report.node === node)?.vitals;
    // A node that has restarted counts from nothing again.
    const follows =
      from && from.atMs < to.atMs && from.ticks.count <= to.ticks.count && bytesOf(from, 'sent') <= bytesOf(to, 'sent');
    return follows ? [{ from, to }] : [];
  });
  const perSecond = (way: 'sent' | 'received'): number | null =>
    spans.length
      ? sum(spans.map(({ from, to }) => (1000 * (bytesOf(to, way) - bytesOf(from, way))) / (to.atMs - from.atMs)))
      : null;
  const ticks = sum(spans.map(({ from, to }) => to.ticks.count - from.ticks.count));
  const links = sum(nodes.map(({ vitals }) => linksOf(vitals)));
  return {
    players: sum(nodes.map(({ vitals }) => vitals.players)),
    tickMs: ticks ? sum(spans.map(({ from, to }) => to.ticks.totalMs - from.ticks.totalMs)) / ticks : null,
    sentPerSecond: perSecond('sent'),
    receivedPerSecond: perSecond('received'),
    lossPercent: links ? (100 * sum(nodes.map(({ vitals }) => vitals.loss * linksOf(vitals)))) / links : null,
  };
}

/** Three digits at most, as in `12.3 kB/s`. */
export function figure(value: number | null | undefined, unit: 'ms' | '%' | 'B/s' | ''): string {
  if (value === null || value === undefined) return '–';
  if (!unit) return value.toLocaleString();
  const power = unit === 'B/s' ? [1e3, 1e6, 1e9].filter((step) => value >= step).length : 0;
  const digits = value < 0.01 ? { maximumSignificantDigits: 1 } : { maximumFractionDigits: 2 };
  const number = Number((value / 1000 ** power).toPrecision(3)).toLocaleString([], digits);
  return unit === '%' ? `${number}%` : `${number} ${['', 'k', 'M', 'G'][power]}${unit}`;
}
