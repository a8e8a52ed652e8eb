import { isIP } from 'node:net';

/** IPv4 lies within IPv6 at `::ffff:0:0/96`, so that one kind of range serves both. */
const MAPPED = 0xffffn << 32n;
const MAPPED_BITS = 96;

/** The addresses whose first `bits` of 128 are those of `start`. */
export interface AddressRange {
  readonly start: bigint;
  readonly bits: number;
}

const shortestV6 = (address: string): string => new URL(`http://[${address}]`).hostname.slice(1, -1);

export function numberOf(address: string): bigint | undefined {
  const family = isIP(address);
  if (!family) return undefined;
  if (family === 4) return MAPPED | address.split('.').reduce((sum, byte) => (sum << 8n) | BigInt(byte), 0n);
  const [head, tail = []] = shortestV6(address.split('%')[0])
    .split('::')
    .map((half) => half.split(':').filter(Boolean));
  const groups = [...head, ...Array<string>(8 - head.length - tail.length).fill('0'), ...tail];
  return groups.reduce((sum, group) => (sum << 16n) | BigInt(`0x${group}`), 0n);
}

/** Where the range of this many bits that holds an address starts. */
export const startOf = (address: bigint, bits: number): bigint => (address >> BigInt(128 - bits)) << BigInt(128 - bits);

/** Reads `203.0.113.7`, `203.0.113.0/24` or `2001:db8::/48`. */
export function rangeOf(text: string): AddressRange | undefined {
  const [, address = '', prefix] = /^([^/]+)(?:\/(\d{1,3}))?$/.exec(text.trim()) ?? [];
  const number = numberOf(address);
  const bits = prefix === undefined ? 128 : Number(prefix) + (isIP(address) === 4 ? MAPPED_BITS : 0);
  return number === undefined || bits > 128 ? undefined : { start: startOf(number, bits), bits };
}

export function covers({ start, bits }: AddressRange, address: string | undefined): boolean {
  const number = numberOf(address ?? '');
  return number !== undefined && startOf(number, bits) === start;
}

/** The same text however the range was written. */
export function rangeText({ start, bits }: AddressRange): string {
  const isV4 = bits >= MAPPED_BITS && startOf(start, MAPPED_BITS) === MAPPED;
  const address = isV4
    ? [24n, 16n, 8n, 0n].map((shift) => (start >> shift) & 255n).join('.')
    : shortestV6(
        start
          .toString(16)
          .padStart(32, '0')
          .replace(/.{4}(?!$)/g, '$&:'),
      );
  return bits === 128 ? address : `${address}/${isV4 ? bits - MAPPED_BITS : bits}`;
}
