import { Hono } from 'hono';
import { Registry } from 'prom-client';
import { bears } from '../../gateway/http/pages.js';
import type { ApiEnv } from '../../gateway/http/request.js';
import type { ClientAddresses } from '../../gateway/network/client-address.js';
import { metricsOf } from './prometheus.js';
import type { Stats, StatsSample } from './stats.js';

const NOT_YOURS = 'Ask from this machine and past any proxy, or give the bearer token that --metrics-token sets\n';

export interface MonitoringDeps {
  readonly stats: Stats;
  /** Settles when the socket workers' figures are of this moment. */
  refresh(): unknown;
  sample(): StatsSample;
  readonly addresses: ClientAddresses;
  readonly token: string | undefined;
  /** For each thing that can make this server the wrong one for a new player, a sentence while it does. */
  faults(): (string | false | undefined)[];
}

/** `/readyz` for a load balancer, and `/metrics` for Prometheus. */
export function monitoringApp({ stats, refresh, sample, addresses, token, faults }: MonitoringDeps): Hono<ApiEnv> {
  const metrics = metricsOf(stats);
  const fresh = { 'Cache-Control': 'no-store' };
  return new Hono<ApiEnv>()
    .get('/readyz', (c) => {
      const found = [...faults(), stats.isStoreFailing() && 'The store cannot be written'].filter(Boolean);
      return c.text(`${found.join('\n') || 'ok'}\n`, found.length ? 503 : 200, fresh);
    })
    .get('/metrics', async (c) => {
      if (!addresses.isFromThisMachine(c.env.incoming) && !(token && bears(c, token)))
        return c.text(NOT_YOURS, 401, { 'WWW-Authenticate': 'Bearer' });
      await refresh();
      return c.body(await metrics(sample()), 200, { ...fresh, 'Content-Type': Registry.PROMETHEUS_CONTENT_TYPE });
    });
}
