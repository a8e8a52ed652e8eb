import { resolve } from 'node:path';
import { z } from 'zod';
import { natsUrlOf } from '../../cluster/bus/nats-url.js';
import { type NameOf, type SettingGroup, text, type ValuesOf, whole } from './define.js';

const file = (help: string) => ({ takes: '<file>', help, schema: text.optional(), within: resolve });
const NOT_A_NATS_URL =
  'must each be like nats://host:4222 or tls://user:password@host, with any comma in a token or password written as %2C';

export const CLUSTER = {
  nats: {
    takes: '<urls>',
    help: 'join a cluster through these NATS servers',
    schema: z
      .array(z.string().refine(natsUrlOf, { error: NOT_A_NATS_URL }))
      .min(1, { error: 'must name a server' })
      .optional(),
    secret: true,
  },
  natsCreds: file('sign in to NATS with this credentials file'),
  natsCa: file('connect to NATS over TLS, and trust this PEM certificate authority'),
  natsCert: file('the PEM client certificate for NATS'),
  natsKey: file('the PEM private key for --nats-cert'),
  role: {
    takes: '<role>',
    help: 'gateway accepts clients, host runs worlds, and all does both',
    schema: z.enum(['gateway', 'host', 'all'], { error: 'must be gateway, host or all' }).default('all'),
  },
  nodeName: {
    takes: '<name>',
    help: "this node's name in logs and on the admin page (default: the machine's name and the process id)",
    schema: text.max(100, { error: 'must have at most 100 characters' }).optional(),
  },
  publicUrl: {
    takes: '<url>',
    help: "this gateway's URL, which SDK clients try when their own gateway fails",
    schema: z.url({ protocol: /^https?$/, error: 'must be an http or https URL' }).optional(),
  },
  leaseMs: {
    takes: '<ms>',
    help: 'how long a node may be silent before other nodes take over its worlds',
    schema: whole(1000, 600_000).default(3000),
  },
} satisfies SettingGroup;

export function clusterClash(
  settings: ValuesOf<typeof CLUSTER> & { database?: string },
  nameOf: NameOf,
): string | undefined {
  const { nats, natsCert, natsKey, role, database } = settings;
  if (nats && !database)
    return `${nameOf('nats')} needs ${nameOf('database')}: the nodes of a cluster share a PostgreSQL database`;
  if (!natsCert !== !natsKey) return `${nameOf('natsCert')} and ${nameOf('natsKey')} go together`;
  const needsBus = (['natsCreds', 'natsCa', 'natsCert', 'publicUrl'] as const).find((key) => settings[key]);
  const stray = role === 'all' ? needsBus : 'role';
  return !nats && stray ? `${nameOf(stray)} is for a node of a cluster, and needs ${nameOf('nats')}` : undefined;
}
