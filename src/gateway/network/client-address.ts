import type { IncomingMessage } from 'node:http';
import { isIP, type Socket, SocketAddress } from 'node:net';
import { type AddressRange, covers, rangeOf, rangeText } from '../../base/address-range.js';
import type { Log } from '../../base/log.js';
import type { ClientAddress } from '../../lobby/limits/limits.js';

/** Any of these says that the peer speaks for someone else. */
const PROXY_HEADERS = ['x-forwarded-for', 'x-forwarded-host', 'x-forwarded-proto', 'x-real-ip', 'forwarded', 'via'];
const LOOPBACK_HOST = /^(localhost|127(\.\d+){3}|\[::1\])(:\d+)?$/i;
/** For a connection that has already closed, or that came over a pipe. */
const UNKNOWN = '0.0.0.0';

/** The one spelling of an IP address, in which IPv4 is never written as IPv6. Nothing, for other text. */
export function plainIp(text: string): string | undefined {
  const family = isIP(text);
  if (family !== 6) return family ? text : undefined;
  return new SocketAddress({ address: text.split('%')[0], family: 'ipv6' }).address.replace(/^::ffff:(?=\d+\.)/, '');
}

export const isLoopback = (ip: string): boolean => ip === '::1' || ip.startsWith('127.');

/** An IPv4 address, or the /64 around an IPv6 one: a household has all of that to choose from. */
export const networkOf = (ip: string): string =>
  ip.includes(':') ? rangeText(rangeOf(`${ip}/64`) as AddressRange) : ip;

/** Some proxies write a hop with its port. */
function hopIn(text: string): string | undefined {
  const hop = text.trim();
  const [, bracketed, dotted] = /^\[(.+)\](?::\d+)?$|^([\d.]+):\d+$/.exec(hop) ?? [];
  return plainIp(bracketed ?? dotted ?? hop);
}

const addressAt = (ip: string, isLocal: boolean): ClientAddress => ({ ip, network: networkOf(ip), isLocal });

/** The one place that says where a client is. */
export class ClientAddresses {
  private readonly proxies: readonly AddressRange[];
  private hasWarned = false;

  constructor(
    trustedProxies: readonly string[],
    private readonly log: Log,
  ) {
    this.proxies = trustedProxies.flatMap((text) => rangeOf(text) ?? []);
  }

  /** Whether an address is a trusted proxy's, whose connections are many clients'. */
  isProxy(ip: string): boolean {
    return this.proxies.some((range) => covers(range, ip));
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
