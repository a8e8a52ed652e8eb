import type { IncomingMessage } from 'node:http';
import { BlockList, isIP, type Socket, SocketAddress } from 'node:net';
import type { ClientAddress } from '../lobby/session.js';
import type { Log } from '../wire/log.js';

/** Any of these says that the peer speaks for someone else. */
const PROXY_HEADERS = ['x-forwarded-for', 'x-forwarded-host', 'x-forwarded-proto', 'x-real-ip', 'forwarded', 'via'];
const LOOPBACK_HOST = /^(localhost|127(\.\d+){3}|\[::1\])(:\d+)?$/i;
/** For a connection that has already closed, or that came over a pipe. */
const UNKNOWN = '0.0.0.0';

const familyOf = (ip: string): 'ipv4' | 'ipv6' => (ip.includes(':') ? 'ipv6' : 'ipv4');

/** The one spelling of an IP address, in which IPv4 is never written as IPv6. Nothing, for other text. */
export function plainIp(text: string): string | undefined {
  const family = isIP(text);
  if (family !== 6) return family ? text : undefined;
  return new SocketAddress({ address: text.split('%')[0], family: 'ipv6' }).address.replace(/^::ffff:(?=\d+\.)/, '');
}

export const isLoopback = (ip: string): boolean => ip === '::1' || ip.startsWith('127.');

/** An IPv4 address, or the /64 around an IPv6 one: a household has all of that to choose from. */
export function networkOf(ip: string): string {
  if (!ip.includes(':')) return ip;
  const [head, tail = []] = ip.split('::').map((half) => half.split(':').filter(Boolean));
  const groups = [...head, ...Array<string>(8 - head.length - tail.length).fill('0'), ...tail];
  return `${plainIp(`${groups.slice(0, 4).join(':')}::`)}/64`;
}

/** Reads an address, or a range such as `10.0.0.0/8`. */
export function rangeIn(text: string): { readonly ip: string; readonly bits: number } | undefined {
  const [, address = '', prefix] = /^([^/]+)(?:\/(\d{1,3}))?$/.exec(text) ?? [];
  const most = isIP(address) === 4 ? 32 : 128;
  const bits = Number(prefix ?? most);
  return isIP(address) && bits <= most ? { ip: address.split('%')[0], bits } : undefined;
}

/** Some proxies write a hop with its port. */
function hopIn(text: string): string | undefined {
  const hop = text.trim();
  const [, bracketed, dotted] = /^\[(.+)\](?::\d+)?$|^([\d.]+):\d+$/.exec(hop) ?? [];
  return plainIp(bracketed ?? dotted ?? hop);
}

const addressAt = (ip: string, isLocal: boolean): ClientAddress => ({ ip, network: networkOf(ip), isLocal });

/** The one place that says where a client is. */
export class ClientAddresses {
  private readonly proxies = new BlockList();
  private hasWarned = false;

  constructor(
    trustedProxies: readonly string[],
    private readonly log: Log,
  ) {
    for (const { ip, bits } of trustedProxies.flatMap((text) => rangeIn(text) ?? []))
      this.proxies.addSubnet(ip, bits, familyOf(ip));
  }

  /** Whether an address is a trusted proxy's, whose connections are many clients'. */
  isProxy(ip: string): boolean {
    return this.proxies.check(ip, familyOf(ip));
  }

  /** The other end of a connection. A TCP proxy says nothing of its client, so this is then the proxy. */
  ofSocket({ remoteAddress = '' }: Pick<Socket, 'remoteAddress'>): ClientAddress {
    const ip = plainIp(remoteAddress) ?? UNKNOWN;
    return addressAt(ip, isLoopback(ip));
  }

  /** Each proxy adds its peer to the right of `X-Forwarded-For`. What stands left of an untrusted hop is hearsay. */
  ofRequest({ socket, headers }: IncomingMessage): ClientAddress {
    const peer = this.ofSocket(socket);
    if (!PROXY_HEADERS.some((name) => name in headers)) return peer;
    if (peer.isLocal && !this.isProxy(peer.ip)) this.warnOf(peer.ip);
    const hops = String(headers['x-forwarded-for'] ?? '').split(',');
    let { ip } = peer;
    while (this.isProxy(ip)) {
      const hop = hopIn(hops.pop() ?? '');
      if (!hop) break;
      ip = hop;
    }
    return addressAt(ip, false);
  }

  /**
   * Whether a request surely began on this machine. A proxy here need not name itself, so none from a trusted proxy's
   * address does, nor any in HTTP/1.0, which a bare `proxy_pass` speaks, nor any that asks for a public name.
   */
  isFromThisMachine(request: IncomingMessage): boolean {
    const { ip, isLocal } = this.ofRequest(request);
    return (
      isLocal && !this.isProxy(ip) && request.httpVersion !== '1.0' && LOOPBACK_HOST.test(request.headers.host ?? '')
    );
  }

  private warnOf(proxy: string): void {
    if (this.hasWarned) return;
    this.hasWarned = true;
    this.log.warn(`A proxy at ${proxy} is not in --trusted-proxies, so all its clients count as one address`);
  }
}
