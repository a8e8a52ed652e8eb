import { Duplex } from 'node:stream';
import { setImmediate as turn } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { CHECK_MS, MAX_CHECKS, MAX_UNREAD, Pipe, type PipeListener } from './pipe.js';
import { SteppedClock } from './stepped-clock.js';

/** Two ends. What `near` sends arrives only when it is passed on. */
function joined(clock: SteppedClock, listener: Partial<PipeListener>) {
  const underWay: Buffer[] = [];
  const streamTo = (take) =>
    new Duplex({
      read() {},
      write(chunk, _, done) {
        take(chunk);
        done();
      },
    });
  const nearStream = streamTo((chunk) => underWay.push(chunk));
  const farStream = streamTo((chunk) => nearStream.push(chunk));
  const deaf = { message() {}, closed() {} };
  return {
    near: new Pipe(nearStream, clock, deaf),
    far: new Pipe(farStream, clock, { ...deaf, ...listener }),
    async pass(size = Infinity) {
      const bytes = Buffer.concat(underWay.splice(0));
      for (let at = 0; at < bytes.length; at += size) farStream.push(bytes.subarray(at, at + size));
      await turn();
    },
  };
}

test('any messages arrive as they were sent, however they are cut', async () => {
  const part = fc.oneof(
    fc.double(),
    fc.uint8Array(),
    fc.string(),
    fc.record(
      { data: fc.uint8Array(), map: fc.nat().map((key) => new Map([[key, undefined]])) },
      { noNullPrototype: true },
    ),
  );
  await fc.assert(
    fc.asyncProperty(
      fc.array(fc.array(part, { minLength: 1 })),
      fc.integer({ min: 1, max: 200 }),
      async (sent, size) => {
        const heard = [];
        const { near, pass } = joined(new SteppedClock(), { message: (parts) => heard.push(parts) });
        for (const parts of sent) near.send(parts);
        await pass(size);
        expect(heard).toEqual(sent);
      },
    ),
    { seed: 3, numRuns: 100 },
  );
});

/** A message by one pipe that must follow two by another, and has overtaken them. */
async function overtaken() {
  const clock = new SteppedClock();
  const heard = [];
  const message = ([word]) => heard.push(word);
  const cause = joined(clock, { message });
  const effect = joined(clock, { message, closed: () => heard.push('closed'), pipeFrom: () => cause.far });
  effect.near.send(['before']);
  cause.near.send(['cause']);
  cause.near.send(['cause']);
  effect.near.after(7, cause.near.sent.messages);
  effect.near.send(['effect']);
  effect.near.send(['later']);
  await effect.pass();
  expect(heard).toEqual(['before']);
  return { clock, heard, cause, effect };
}

test('a message waits for those of another pipe that it must follow, and so does all behind it', async () => {
  const { heard, cause, effect } = await overtaken();
  effect.far.close();
  await turn();
  await cause.pass();
  expect(heard).toEqual(['before', 'cause', 'cause', 'effect', 'later', 'closed']);
});

test('it does not wait for a pipe that has closed, nor for ever', async () => {
  const closed = await overtaken();
  closed.cause.far.close();
  await turn();
  const silent = await overtaken();
  silent.clock.advanceTo(MAX_CHECKS * CHECK_MS);
  for (const { heard } of [closed, silent]) expect(heard).toEqual(['before', 'effect', 'later']);
});

test('a pipe is congested while the other end reads nothing, and sooner with large messages', async () => {
  const { near, pass } = joined(new SteppedClock(), {});
  const counts = [];
  for (const part of [1, new Uint8Array(MAX_UNREAD.bytes / 4)]) {
    let count = 0;
    for (; !near.isCongested; count++) near.send([part]);
    counts.push(count);
    await pass();
  }
  expect([counts, near.isCongested]).toEqual([[MAX_UNREAD.messages + 1, 25], false]);
});
