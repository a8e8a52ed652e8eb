import { request } from './request.js';

/** Each metric of a server, with its type and the names of its labels. */
export async function readMetrics(url: string) {
  const text: string = (await request(url, 'GET /metrics')).body;
  const metrics = Array.from(text.matchAll(/^# TYPE (\S+) (\S+)$/gm), ([, name, type]) => {
    const series = text.match(new RegExp(`^${name}(_bucket)?\\{.*\\}`, 'gm')) ?? [];
    const labels = Array.from(series.join().matchAll(/(\w+)="/g), ([, label]) => [label, true]);
    return [name, { type, labels: Object.fromEntries(labels) }] as const;
  });
  return Object.fromEntries(metrics);
}
