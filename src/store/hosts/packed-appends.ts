import { type Rope, ropeOf } from '../../base/rope.js';
import type { Append } from '../journal/queries.js';

// How a host's records travel to the store. Nearly all are routine steps, and serialising those as objects cost more
// than storing them. So each run of them is bytes: for each, its numbers, its code if that has changed, and its data.

const NUMBERS_BYTES = 4 * 8;
const HEADER_BYTES = NUMBERS_BYTES + 2 + 4;
const NO_FENCE = -1;
const NONE: readonly never[] = [];

const isBare = ({ isRoutine, names, ending, rewoundTo }: Append): boolean =>
  !!isRoutine && !names?.length && !ending && rewoundTo === undefined;

function pack(run: readonly Append[]): Uint8Array {
  const codes = run.map(({ game, record }, i) =>
    i && run[i - 1].record.bundle === record.bundle && run[i - 1].game === game ? '' : `${game} ${record.bundle}`,
  );
  const length = run.reduce((sum, { record }, i) => sum + HEADER_BYTES + codes[i].length + record.data.length, 0);
  const bytes = Buffer.allocUnsafe(length);
  const view = new DataView(bytes.buffer, bytes.byteOffset, length);
  let at = 0;
  for (const [i, { world, fence = NO_FENCE, epoch, record }] of run.entries()) {
    view.setFloat64(at, world);
    view.setFloat64(at + 8, fence);
    view.setFloat64(at + 16, epoch);
    view.setFloat64(at + 24, record.seq);
    view.setUint16(at + NUMBERS_BYTES, codes[i].length);
    view.setUint32(at + NUMBERS_BYTES + 2, record.data.length);
    at += HEADER_BYTES;
    if (codes[i]) at += bytes.write(codes[i], at, 'latin1');
    bytes.set(record.data, at);
    at += record.data.length;
  }
  return bytes;
}

function unpack(bytes: Uint8Array, appends: Append[]): void {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  let [game, bundle] = ['', ''];
  for (let at = 0; at < bytes.length; ) {
    const dataAt = at + HEADER_BYTES + view.getUint16(at + NUMBERS_BYTES);
    const data = bytes.subarray(dataAt, dataAt + view.getUint32(at + NUMBERS_BYTES + 2));
    const fence = view.getFloat64(at + 8);
    if (dataAt > at + HEADER_BYTES)
      [game, bundle] = Buffer.from(bytes.subarray(at + HEADER_BYTES, dataAt))
        .toString('latin1')
        .split(' ');
    appends.push({
      world: view.getFloat64(at),
      fence: fence === NO_FENCE ? undefined : fence,
      game,
      epoch: view.getFloat64(at + 16),
      record: { seq: view.getFloat64(at + 24), kind: 'steps', bundle, data },
      names: NONE,
      scores: NONE,
      rankings: NONE,
      saves: NONE,
      resentFrom: undefined,
      ending: undefined,
      rewoundTo: undefined,
      isRoutine: true,
    });
    at = dataAt + data.length;
  }
}

/** An append whose record's data is the next part. */
type Headless = Omit<Append, 'record'> & { readonly record: Omit<Append['record'], 'data'> };

function partsOfOne(append: Append): (Append | Headless | Rope)[] {
  const rope = ropeOf(append.record);
  const { seq, kind, bundle } = append.record;
  return rope ? [{ ...append, record: { seq, kind, bundle } }, rope] : [append];
}

/** The parts of a pipe's message. None of them is a number. */
export function appendParts(appends: readonly Append[]): unknown[] {
  const parts: unknown[] = [];
  for (let i = 0, end = 1; i < appends.length; i = end++) {
    if (isBare(appends[i])) {
      while (end < appends.length && isBare(appends[end])) end++;
      parts.push(pack(appends.slice(i, end)));
    } else parts.push(...partsOfOne(appends[i]));
  }
  return parts;
}

export function appendsOf(parts: readonly unknown[]): Append[] {
  const appends: Append[] = [];
  for (let i = 0; i < parts.length; i++) {
    const part = parts[i] as Append | Uint8Array;
    if (part instanceof Uint8Array) unpack(part, appends);
    else if (part.record.data) appends.push(part);
    else appends.push({ ...part, record: { ...part.record, data: parts[++i] as Uint8Array } });
  }
  return appends;
}
