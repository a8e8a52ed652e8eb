import { isLoopback, plainIp } from '../../gateway/network/client-address.js';
import type { NameOf } from '../settings/define.js';
import type { Settings } from '../settings/settings.js';

const isPublic = (address: string): boolean => !isLoopback(plainIp(address) ?? address);

/** What an operator should know of a server that listens on these addresses. An embedded server has no `httpAddress`. */
export function exposureWarnings(
  { tlsCert, tlsHttp, httpHost, trustedProxies, demo }: Settings,
  address: string,
  httpAddress: string | undefined,
  nameOf: NameOf,
): string[] {
  const isHttpPublic = httpAddress !== undefined && isPublic(httpAddress);
  // Whoever names both a proxy and an address for it has a network between the two in mind.
  const isForProxy = httpHost !== undefined && trustedProxies.length > 0;
  const clear = [
    isPublic(address) && !tlsCert && `the text lobby on ${address}`,
    isHttpPublic && !(tlsCert && tlsHttp) && !isForProxy && `pages and WebSocket on ${httpAddress}`,
  ].filter(Boolean);
  const fix = tlsCert
    ? `Give ${nameOf('httpHost')} an address that only your proxy reaches`
    : `Set ${nameOf('tlsCert')} and ${nameOf('tlsKey')}`;
  return [
    clear.length > 0 && `Passwords will cross the network in the clear, to ${clear.join(' and to ')}. ${fix}`,
    demo &&
      (isPublic(address) || isHttpPublic || trustedProxies.length > 0) &&
      `Other machines can sign in to the demo accounts, whose passwords are public, and kill any world. Leave out ${nameOf('demo')}`,
  ].filter((warning) => warning !== false);
}
