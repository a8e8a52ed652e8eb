import type { IncomingMessage } from 'node:http';
import { expect, test } from 'vitest';
import { ClientAddresses, networkOf, plainIp } from './client-address.js';

function behind(...proxies: string[]) {
  const warnings: string[] = [];
  const log = { info() {}, warn: (message: string) => void warnings.push(message), error() {} };
  return { addresses: new ClientAddresses(proxies, log), warnings };
}

const request = (remoteAddress: string | undefined, headers = {}, httpVersion = '1.1') =>
  ({ socket: { remoteAddress }, headers: { host: 'localhost:8080', ...headers }, httpVersion }) as IncomingMessage;

test.for([
  ['192.0.2.1', '192.0.2.1', '192.0.2.1'],
  ['::ffff:192.0.2.1', '192.0.2.1', '192.0.2.1'],
  ['::FFFF:c000:0201', '192.0.2.1', '192.0.2.1'],
  ['2001:0DB8:0:1:0:0:0:7', '2001:db8:0:1::7', '2001:db8:0:1::/64'],
  ['2001:db8::1:2:3:4:5', '2001:db8:0:1:2:3:4:5', '2001:db8:0:1::/64'],
  ['2001:db8::7', '2001:db8::7', '2001:db8::/64'],
  ['fe80::1%eth0', 'fe80::1', 'fe80::/64'],
  ['::1', '::1', '::/64'],
])('%s is %s, in %s', ([text, ip, network]) => {
  expect([plainIp(text), networkOf(ip)]).toEqual([ip, network]);
});

test.for([
  ['an untrusted peer is not believed', '198.51.100.9', '192.0.2.1', '198.51.100.9'],
  ['a trusted peer is', '::ffff:10.0.0.5', '192.0.2.1', '192.0.2.1'],
  ['what the client wrote is passed over', '10.0.0.5', '127.0.0.1, 192.0.2.1', '192.0.2.1'],
  ['a chain of trusted proxies is followed', '10.0.0.5', '203.0.113.1,192.0.2.1 , fd00::2,10.1.1.1', '192.0.2.1'],
  ['a client within the trusted range is itself', '10.0.0.5', '10.9.9.9', '10.9.9.9'],
  ['a port is dropped', '10.0.0.5', '192.0.2.1:4711', '192.0.2.1'],
  ['so are brackets', 'fd00::1', '[2001:DB8::1]:4711', '2001:db8::1'],
  ['nothing left of a bad hop counts', '10.0.0.5', '192.0.2.1, unknown', '10.0.0.5'],
  ['an empty header leaves the proxy', '10.0.0.5', '', '10.0.0.5'],
  ['a forwarded loopback is not local', '10.0.0.5', '127.0.0.1', '127.0.0.1'],
])('%s', ([, peer, forwarded, ip]) => {
  const { addresses } = behind('10.0.0.0/8', 'fd00::/8');
  expect(addresses.ofRequest(request(peer, { 'x-forwarded-for': forwarded }))).toMatchObject({ ip, isLocal: false });
});

test('an untrusted proxy on loopback makes nobody local, and is named once', () => {
  const { addresses, warnings } = behind();
  expect(addresses.ofRequest(request('::ffff:127.0.0.1')).isLocal).toBe(true);
  for (const name of ['x-forwarded-for', 'x-real-ip', 'forwarded', 'via'])
    expect(addresses.ofRequest(request('::1', { [name]: '192.0.2.1' }))).toMatchObject({ ip: '::1', isLocal: false });
  expect(warnings).toEqual([expect.stringContaining('A proxy at ::1 is not in --trusted-proxies')]);
});

test('a request is from this machine only if nothing hints at a proxy', () => {
  const { addresses } = behind('127.0.0.2');
  const local = [request('127.0.0.1'), request('::1', { host: '[::1]:8080' })];
  const others = [
    request('192.0.2.1'),
    request(undefined),
    request('127.0.0.2'),
    request('127.0.0.1', {}, '1.0'),
    request('127.0.0.1', { host: 'localhost.example.com' }),
    request('127.0.0.1', { 'x-forwarded-for': '127.0.0.1' }),
  ];
  expect([...local, ...others].filter((each) => addresses.isFromThisMachine(each))).toEqual(local);
});
