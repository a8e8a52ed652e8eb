// The clients of state-age.js, which runs this in their namespace. Each message from it asks for one measurement.
import { setTimeout as pause } from 'node:timers/promises';
import { connect } from '../dist/client/node.js';

const [url, count] = process.argv.slice(2);
const LINKS = ['websocket', 'udp'];

async function play(link) {
  const session = await connect(url, link === 'websocket' ? { link } : {});
  const seat = await session.play('state-age');
  const client = { link, session, frames: [], reconnects: 0, checks: 0, checksOnLink: 0 };
  seat.onFrame(() => client.frames.push({ arrivedAt: Date.now(), tickedAt: seat.state.globals.tickedAt }));
  session.onStatus((status) => status === 'reconnecting' && client.reconnects++);
  // Players send all the time, and what they send carries acks, for TCP as for the link.
  setInterval(() => seat.control({ heading: seat.time / 1000 }), seat.schema.tickMs);
  while (session.stats.link !== link || !client.frames.at(-1)?.tickedAt) await pause(100);
  return client;
}

/** The age at every millisecond. A sample for each frame would count a long stall only once. */
function ages({ frames }, from, to) {
  let held = 0;
  return Array.from({ length: to - from }, (_, i) => {
    while (frames[held + 1]?.arrivedAt <= from + i) held++;
    return from + i - frames[held].tickedAt;
  });
}

async function measure(ms) {
  for (const client of clients) Object.assign(client, { reconnects: 0, checks: 0, checksOnLink: 0 });
  const from = Date.now();
  while (Date.now() < from + ms) {
    await pause(100);
    for (const client of clients) {
      client.checks++;
      if (client.link === 'websocket' || client.session.stats.link === client.link) client.checksOnLink++;
    }
  }
  return LINKS.map((link) => {
    const these = clients.filter((client) => client.link === link);
    const total = (name) => these.reduce((sum, client) => sum + client[name], 0);
    const sorted = Float64Array.from(these.flatMap((client) => ages(client, from, from + ms))).sort();
    const at = (share) => sorted[Math.ceil(share * sorted.length) - 1];
    const onLink = total('checksOnLink') / total('checks');
    return { link, p50: at(0.5), p99: at(0.99), worst: at(1), onLink, reconnects: total('reconnects') };
  });
}

process.on('disconnect', () => process.exit());
const clients = await Promise.all(LINKS.flatMap((link) => Array.from({ length: Number(count) }, () => play(link))));
process.on('message', async (ms) => process.send(await measure(ms)));
process.send('ready');
